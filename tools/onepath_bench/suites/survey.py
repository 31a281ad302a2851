"""examples/survey.json: against PDAL, its compute on the GPU, its memory, and a buffer's cost."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import laspy

from onepath_bench.inputs import lay_out_copies
from onepath_bench.onepath import Batch
from onepath_bench.peers import pdal_command, pdal_survey
from onepath_bench.processes import cost_of, on_cores
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

PIPELINE = Path(__file__).resolve().parents[3] / "examples" / "survey.json"
SIDE = 3  # of the square of tiles, so that one has all eight neighbours


def _survey(setting: Setting, source: Path, *options: str) -> Batch:
    out, report = setting.scratch / "survey", setting.scratch / "survey.json"
    shutil.rmtree(out, ignore_errors=True)
    command = setting.onepath.executable, "run", PIPELINE, source, f"--output={out}"
    cost = cost_of(*command, f"--report={report}", *options)
    return Batch(cost, json.loads(report.read_text())["jobs"])


def _count(tile: Path) -> int:
    with laspy.open(tile) as reader:
        return int(reader.header.point_count)


def _against_pdal(setting: Setting) -> Iterator[Result]:
    version = pdal_command.version()
    if version is None:
        yield Missing("PDAL", "pdal is not on PATH")
        return
    tile, description = setting.peer_tile_file
    threads = min(2, setting.onepath.threads)  # the target is for 2 cores
    isolation = json.loads(PIPELINE.read_text())["params"]["isolation"]
    theirs = setting.scratch / "pdal.laz"
    yield Heading(f"{description}, {_count(tile):,} points; threads = {threads}")
    our_seconds, their_seconds = [], []
    with on_cores(threads):
        for _ in range(setting.repeats):
            batch = _survey(setting, tile, "--backend=cpu", f"--threads={threads}")
            our_seconds.append(batch.cost.seconds)
            their_seconds.append(pdal_survey.run(tile, isolation, threads, theirs).seconds)
    (cloud,) = (path for path in batch.jobs[0]["outputs"] if path.endswith(".laz"))
    equal = pdal_survey.agreement(Path(cloud), theirs)
    yield (ours := Measurement("onepath --backend cpu", "s", our_seconds))
    yield (pdal := Measurement("PDAL", "s", their_seconds, f"{version}; {equal:.2%} equal classes"))
    yield Score("against PDAL", pdal.median / ours.median, "x", at_least=15)


def _one_tile(setting: Setting, backend: str) -> Iterator[Result]:
    tile, _ = setting.tile_file
    runs = [_survey(setting, tile, f"--backend={backend}") for _ in range(setting.repeats)]
    yield Measurement("one tile, file to file", "s", [each.cost.seconds for each in runs])
    peak = max(each.cost.peak_bytes for each in runs) / _count(tile)
    yield Score("peak host memory", peak, "bytes/point", at_most=200)


def _compute(setting: Setting, tiles: Path, backend: str) -> Iterator[Result]:
    """One job at a time, so that the device is its own. The first also loads the kernels."""
    _, *jobs = _survey(setting, tiles, f"--backend={backend}", "--jobs=1", "--set=buffer=0").jobs
    by_operator: dict[str, float] = defaultdict(float)
    for step in jobs[-1]["steps"]:
        by_operator[step["op"]] += step["ms"]
    yield from (Measurement(f"  {name}", "ms", [ms]) for name, ms in by_operator.items())
    yield (compute := Measurement("compute", "ms", [job["phases_ms"]["compute"] for job in jobs]))
    yield Score("compute", compute.median, "ms", at_most=150)


def _buffer(setting: Setting, tiles: Path, backend: str) -> Iterator[Result]:
    seconds: dict[int, list[float]] = {0: [], 10: []}
    for _ in range(setting.repeats):
        for buffer, times in seconds.items():
            batch = _survey(setting, tiles, f"--backend={backend}", f"--set=buffer={buffer}")
            times.append(batch.cost.seconds)
    yield (plain := Measurement(f"{SIDE} x {SIDE} tiles", "s", seconds[0]))
    yield (buffered := Measurement("  with a buffer of 10 m", "s", seconds[10]))
    yield Score("the buffer adds", 100 * (buffered.median / plain.median - 1), "%", at_most=25)


def run(setting: Setting) -> Iterator[Result]:
    yield from _against_pdal(setting)
    tile, description = setting.tile_file
    tiles = setting.scratch / "tiles"
    lay_out_copies(tile, SIDE, tiles)
    for backend in ("cuda", "cpu"):
        if reason := setting.onepath.why_missing(backend):
            yield Missing(f"onepath on {backend}", reason)
            continue
        yield Heading(f"{description}, {_count(tile):,} points; {backend}")
        yield from _one_tile(setting, backend)
        if backend == "cuda":
            yield from _compute(setting, tiles, backend)
        yield from _buffer(setting, tiles, backend)
