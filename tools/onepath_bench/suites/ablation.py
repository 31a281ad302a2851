"""Batches from host memory to host memory, with the optimizations turned on one by one."""

import statistics
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from onepath_bench.answers import Floats, K
from onepath_bench.in_memory import Batch, run_variants
from onepath_bench.results import Heading, Measurement, Missing, Result, Score, Timeline
from onepath_bench.setting import Setting

OPTIMIZATIONS = {
    "resident_data": "no round trips",
    "device_pool": "a pool of device memory",
    "pinned_memory": "pinned memory",
    "overlap": "three streams, jobs overlapping",
    "shared_transfers": "small jobs share transfers",
    "shared_launches": "and a resident kernel",
}
FEATURES = [{"op": "points.features", "k": K}]
TWO_SCALES = [*FEATURES, {"op": "points.features", "k": 32, "features": ["verticality"]}]
TILES = 16
CHUNK_MEMORY = 256 << 20


def _figure(label: str, unit: str, runs: Sequence[Batch], key: str) -> Measurement:
    return Measurement(label, unit, [batch[key] for batch in runs[1:]])


def _ladder(
    setting: Setting, grid: Floats, jobs: int, steps: Sequence[dict[str, Any]], rungs: int
) -> Generator[Result, None, tuple[float, list[Batch]]]:
    """Returns the cumulative gain, and the runs that had it."""
    names = list(OPTIMIZATIONS)
    variants = [{"without": names[rung:]} for rung in range(rungs + 1)]
    results = run_variants(setting, grid, jobs, steps, variants)
    labels = ["naive", *(f"+ {text}" for text in OPTIMIZATIONS.values())]
    times = [
        _figure(label, "ms", runs, "wall_ms") for label, runs in zip(labels, results, strict=False)
    ]
    for before, time in zip([None, *times], times, strict=False):
        if before:
            gains = before.median / time.median, times[0].median / time.median
            time.note = "gain {:.2f}x, in all {:.2f}x".format(*gains)
        yield time
    yield Measurement("the last again, with empty pools", "ms", [results[-1][0]["wall_ms"]])
    return times[0].median / times[-1].median, results[-1]


def _occupancy(runs: Sequence[Batch], has_targets: bool) -> Iterator[Result]:
    busy, exposed = (
        statistics.median(batch[key] for batch in runs[1:])
        for key in ("device_busy_pct", "exposed_transfer_pct")
    )
    yield Score("device_busy_pct", busy, "%", at_least=90 if has_targets else None)
    yield Score("exposed_transfer_pct", exposed, "%", at_most=10 if has_targets else None)


def _tiles(setting: Setting) -> Iterator[Result]:
    tile = setting.tile
    yield Heading(f"{TILES} times: {tile.description}; k = {K}")
    gain, runs = yield from _ladder(setting, tile.grid, TILES, FEATURES, rungs=4)
    yield Score("against the naive run", gain, "x", at_least=4)
    yield from _occupancy(runs, has_targets=True)
    yield Timeline(runs[-1]["spans"])

    yield Heading("The same, and then one more feature with k = 32")
    _, runs = yield from _ladder(setting, tile.grid, TILES, TWO_SCALES, rungs=4)
    yield from _occupancy(runs, has_targets=False)


def _small_clouds(setting: Setting) -> Iterator[Result]:
    for points, jobs in ((1000, 1000), (8000, 500), (50_000, 250)):
        grid = setting.tile.grid[:points]
        yield Heading(f"{jobs:,} times: the tile's first {len(grid):,} points; k = {K}")
        yield from _ladder(setting, grid, jobs, FEATURES, rungs=len(OPTIMIZATIONS))


def _chunks(setting: Setting) -> Iterator[Result]:
    tile = setting.tile
    yield Heading(f"{tile.description}; k = {K}; whole, and with {CHUNK_MEMORY >> 20} MB")
    variants: list[dict[str, Any]] = [{}, {"device_memory": CHUNK_MEMORY}, {"backend": "cpu"}]
    whole, cut, on_cpu = run_variants(setting, tile.grid, 1, FEATURES, variants)
    yield (unlimited := _figure("compute, whole", "ms", whole, "compute_ms"))
    yield (limited := _figure(f"compute, in {cut[0]['chunks']} chunks", "ms", cut, "compute_ms"))
    yield Score("against the whole", limited.median / unlimited.median, "x", at_most=2)
    yield _figure("with transfers, whole", "ms", whole, "wall_ms")
    yield _figure("with transfers and the host's cutting", "ms", cut, "wall_ms")
    yield _figure("on the CPU", "ms", on_cpu, "wall_ms")


def run(setting: Setting) -> Iterator[Result]:
    if reason := setting.onepath.why_missing(setting.device_backend):
        yield Missing(f"onepath on {setting.device_backend}", reason)
        return
    yield from _tiles(setting)
    yield from _small_clouds(setting)
    yield from _chunks(setting)
