"""How time and memory grow: a cloud ten times the tile, and 100,000 tiny files."""

from collections.abc import Iterator
from pathlib import Path

import laspy
import numpy as np

from onepath_bench.answers import Floats
from onepath_bench.inputs import repeat_block
from onepath_bench.onepath import FEATURES_JOB
from onepath_bench.processes import cost_of
from onepath_bench.results import BenchError, Heading, Measurement, Result, Score
from onepath_bench.setting import Setting

TINY_POINTS = 100


def _last_planarity(result: Path, count: int, last: int) -> Floats:
    with laspy.open(result) as file:
        if file.header.point_count != count:
            raise BenchError(f"{result.name} has lost points")
        file.seek(count - last)
        return np.concatenate([part["planarity"] for part in file.chunk_iterator(10**6)])


def _large_cloud(setting: Setting) -> Iterator[Result]:
    tile, description = setting.tile_file
    large = setting.scratch / "large.laz"
    repeat_block([tile], 5, 2, large)
    yield Heading(f"{description}, and that 5 x 2 times; threads = {setting.onepath.threads}")
    with laspy.open(tile) as source:
        in_tile = source.header.point_count
    times, last_copies = [], {}
    for file, count in ((tile, in_tile), (large, 10 * in_tile)):
        costs = []
        for _ in range(setting.repeats):
            with setting.onepath.batch(FEATURES_JOB, file, 1) as batch:
                costs.append(batch.cost)
                last_copies[file] = _last_planarity(batch.last_output(), count, in_tile)
        times.append(Measurement(f"{count:,} points", "s", [cost.seconds for cost in costs]))
        yield times[-1]
        yield Measurement("  peak host memory", "GB", [cost.peak_bytes / 2**30 for cost in costs])
    large.unlink()
    # Only the points along its two seams have other neighbours than in the tile.
    if (equal := np.mean(last_copies[tile] == last_copies[large])) < 0.95:
        raise BenchError(f"only {equal:.1%} of the last copy's features equal the tile's")
    yield Score("features of the last copy that equal the tile's", 100 * float(equal), "%")
    yield Score("ten times the points", times[1].median / times[0].median, "x", at_most=12)


def _tiny_files(setting: Setting) -> Iterator[Result]:
    file = setting.scratch / "tiny.laz"
    setting.onepath.sample(file, TINY_POINTS)
    yield Heading(f"Files of {TINY_POINTS} points, LAZ to LAZ, with a report; one run")
    times, peaks = [], []
    for jobs in (1000, 10_000, 100_000):
        with setting.onepath.command(FEATURES_JOB, file, jobs) as command:
            cost = cost_of(*command, "--quiet", f"--report={setting.scratch / 'tiny.json'}")
        times.append(1e3 * cost.seconds / jobs)
        peaks.append(cost.peak_bytes)
        yield Measurement(f"{jobs:,} files, each", "ms", times[-1:])
        yield Measurement("  peak host memory", "MB", [cost.peak_bytes / 2**20])
    file.unlink()
    yield Score("a file's time, of 100,000 against 10,000", times[2] / times[1], "x", at_most=1.1)
    yield Score("memory for each further file", (peaks[2] - peaks[1]) / 90_000, "bytes")


def run(setting: Setting) -> Iterator[Result]:
    yield from _large_cloud(setting)
    yield from _tiny_files(setting)
