"""The published schemas, as a standard validator reads them."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest

from programs import EXAMPLES, onepath, schema_faults


def around(step: dict[str, Any]) -> dict[str, Any]:
    return {"version": 1, "steps": [{"op": "points.read"}, step, {"op": "points.write"}]}


GOOD = around({"op": "points.features", "k": 3})
BAD = {
    "no steps": {"version": 1},
    "a later version": GOOD | {"version": 2},
    "an unknown key": GOOD | {"stages": []},
    "a step without an operator": around({"k": 20}),
    "an unknown operator": around({"op": "points.feature"}),
    "an unknown parameter": around({"op": "points.features", "knn": 20}),
    "a value of the wrong type": around({"op": "points.features", "k": "many"}),
    "a value out of range": around({"op": "points.features", "k": 2}),
    "an unknown feature": around({"op": "points.features", "features": ["flatness"]}),
    "an unknown setting of the profiler": GOOD | {"profile": {"verbose": True}},
    "both k and radius": around({"op": "points.features", "k": 20, "radius": 1}),
}


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.json")), ids=lambda path: path.name)
def test_an_example_is_valid(example: Path) -> None:
    assert schema_faults("pipeline", json.loads(example.read_text())) == []


def test_the_pipeline_that_the_bad_ones_vary_is_valid() -> None:
    assert schema_faults("pipeline", GOOD) == []


@pytest.mark.parametrize("name", BAD)
def test_schema_and_executable_both_refuse_a_bad_pipeline(name: str, tmp_path: Path) -> None:
    assert schema_faults("pipeline", BAD[name])
    (tmp_path / "bad.json").write_text(json.dumps(BAD[name]))
    onepath("validate", tmp_path / "bad.json", status=2)


def test_a_report_with_every_status_is_valid(
    synthetic_tile: Path, backend: str, tmp_path: Path
) -> None:
    inputs, outputs, path = tmp_path / "in", tmp_path / "out", tmp_path / "report.json"
    inputs.mkdir()
    outputs.mkdir()
    for copy in (inputs / "a.laz", inputs / "c.laz", outputs / "c.laz"):
        shutil.copy(synthetic_tile, copy)
    (inputs / "b.laz").write_bytes(synthetic_tile.read_bytes()[:1000])
    options = ["--skip-existing", f"--backend={backend}", f"--report={path}"]
    onepath("run", EXAMPLES / "features.json", inputs, "-o", outputs, *options, status=1)

    report = json.loads(path.read_text())
    assert [job["status"] for job in report["jobs"]] == ["ok", "failed", "skipped"]
    assert schema_faults("report", report) == []
    report["jobs"][0]["status"] = "unheard of"
    assert schema_faults("report", report)
