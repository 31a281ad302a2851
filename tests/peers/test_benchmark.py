"""The benchmark gives figures for right answers only."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

import pytest

from programs import EXECUTABLE, ROOT, run


def bench(executable: Path, folder: Path, *arguments: str, status: int) -> Any:
    results = folder / "results.json"
    options = ["--repeats=1", f"--onepath={executable}", f"--scratch={folder}", f"--json={results}"]
    run(sys.executable, "-m", "onepath_bench", *arguments, *options, status=status)
    return json.loads(results.read_text())["suites"]


@pytest.fixture(autouse=True)
def _importable(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tools"), prepend=":")


def test_right_answers_are_measured(synthetic_tile: Path, tmp_path: Path) -> None:
    inputs = [f"--tile={synthetic_tile}", "--hard-size=2000"]
    suites = bench(EXECUTABLE, tmp_path, "files", "hard", *inputs, status=0)
    for name in ("files", "hard"):
        assert any(result.get("median", 0) > 0 for result in suites[name]["results"])


def test_one_neighbour_too_few_fails(synthetic_tile: Path, tmp_path: Path) -> None:
    wrong = tmp_path / "wrong"
    wrong.write_text(
        "#!/bin/sh\n"
        """if [ "$1" = run ]; then sed -i 's/"k": 20/"k": 19/' "$2"; fi\n"""
        f'exec {shlex.quote(str(EXECUTABLE))} "$@"\n'
    )
    wrong.chmod(0o755)
    suite = bench(wrong, tmp_path, "files", f"--tile={synthetic_tile}", status=1)["files"]
    assert "disagree" in suite["error"]
    assert not any("median" in result for result in suite["results"])
