"""The executable under test, the programs that it is held to, and the public files."""

import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
EXECUTABLE = Path(os.environ.get("ONEPATH_EXECUTABLE") or ROOT / "build/bin/onepath").resolve()
DATA = Path(folder).resolve() if (folder := os.environ.get("ONEPATH_TEST_DATA")) else None

needs_pdal = pytest.mark.skipif(not shutil.which("pdal"), reason="pdal is not on PATH")


def is_sanitized() -> bool:
    return b"__asan_init" in EXECUTABLE.read_bytes()


def run(*command: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    """Fails the test unless the command ends with that status."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == status, f"status {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def onepath(*arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    return run(EXECUTABLE, *arguments, status=status)


@functools.cache
def _validator(kind: str) -> Any:
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads((ROOT / "schemas" / f"{kind}.schema.json").read_text())
    validator = jsonschema.validators.validator_for(schema)
    validator.check_schema(schema)
    return validator(schema)


def schema_faults(kind: str, document: Any) -> list[str]:
    """What a standard validator finds against one of the published schemas."""
    return [f"{each.json_path}: {each.message}" for each in _validator(kind).iter_errors(document)]


def features_pipeline(folder: Path, **parameters: Any) -> Path:
    """examples/features.json, with those parameters set in its points.features step."""
    pipeline = json.loads((EXAMPLES / "features.json").read_text())
    (step,) = (step for step in pipeline["steps"] if step["op"] == "points.features")
    step.update(parameters)
    path = folder / "pipeline.json"
    path.write_text(json.dumps(pipeline))
    return path


def public(relative: str) -> Path:
    """A file or folder under the public data's points/. Skips the test without that data."""
    if DATA is None:
        pytest.skip("ONEPATH_TEST_DATA is not set")
    return DATA / "points" / relative


def public_files(*patterns: str) -> list[str]:
    """Test parameters for `public`. Without the data, the patterns stand in and are skipped."""
    if DATA is None:
        return list(patterns)
    names: list[str] = []
    for pattern in patterns:
        found = sorted((DATA / "points").glob(pattern))
        assert found, f"{DATA}/points has no {pattern}"
        names += (str(path.relative_to(DATA / "points")) for path in found)
    return names


def check_features(source: Path, result: Path) -> None:
    """The independent float64 check, which also compares every attribute and record."""
    run(sys.executable, public(".").parents[1] / "tools" / "check_features.py", source, result)
