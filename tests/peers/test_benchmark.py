"""The benchmark gives figures for right answers only."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

import pytest

from onepath_bench.in_memory import run_variants
from onepath_bench.onepath import Onepath
from onepath_bench.setting import Setting
from onepath_bench.suites.ablation import OPTIMIZATIONS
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


def test_the_ablation_runs_each_variant(
    synthetic_tile: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("ONEPATH_SIM", "1")
    setting = Setting(Onepath(EXECUTABLE, tmp_path), tmp_path, 1, 0, synthetic_tile, None, 0, 0)
    steps: list[dict[str, Any]] = [{"op": "points.features"}, {"op": "points.features", "k": 9}]
    variants: list[dict[str, Any]] = [
        {"without": list(OPTIMIZATIONS)},
        {},
        {"device_memory": 1 << 20},
    ]
    naive, tuned, cut = (
        runs[1] for runs in run_variants(setting, setting.tile.grid, 3, steps, variants)
    )
    assert [span[0] for span in naive["spans"]].count("upload") == 3 * len(steps)
    assert [span[0] for span in tuned["spans"]].count("upload") <= 3
    assert cut["chunks"] > tuned["chunks"] == 3


def test_the_image_suites_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("ONEPATH_SIM", "1")
    names = "image_cpu", "image_files", "image_chain"
    suites = bench(EXECUTABLE, tmp_path, *names, "--photo-width=320", "--small-images=20", status=0)
    for name in names:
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
