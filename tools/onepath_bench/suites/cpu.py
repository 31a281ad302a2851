"""Index, search and ten features on the CPU, against SciPy, pgeof and jakteristics."""

from collections.abc import Iterator

from onepath_bench.answers import Columns, K
from onepath_bench.cloud import Cloud
from onepath_bench.peers.jakteristics_radius import JAKTERISTICS
from onepath_bench.peers.library import measure, task_for
from onepath_bench.peers.pgeof_knn import PGEOF
from onepath_bench.peers.scipy_tree import SCIPY
from onepath_bench.processes import on_cores
from onepath_bench.results import Heading, Measurement, Result, Score, rate
from onepath_bench.setting import Setting


def _onepath(
    setting: Setting, cloud: Cloud, threads: int, radius: float | None = None
) -> tuple[Measurement, Columns]:
    """Each run is a new process, which pays for touching its memory as the peers do."""
    runs = [
        setting.onepath.run(cloud, "cpu", threads, radius=radius) for _ in range(setting.repeats)
    ]
    label = "onepath" if radius is None else "onepath, by radius"
    return rate(label, cloud.count, (each.compute_seconds[0] for each in runs)), runs[-1].features


def _compare(setting: Setting, threads: int) -> Iterator[Result]:
    cloud = setting.peer_tile
    yield Heading(f"{cloud.description}; k = {K}; threads = {threads}")
    radius, neighbors = cloud.radius_holding(K)
    task = task_for(cloud, threads, radius)

    ours, features = _onepath(setting, cloud, threads)
    yield ours
    batch = setting.onepath.run(cloud, "cpu", threads, jobs=1 + setting.repeats)
    yield (pooled := rate("onepath, later jobs of a batch", cloud.count, batch.compute_seconds[1:]))
    yield (scipy := measure(SCIPY, task, setting.repeats, features, cloud.untied))
    yield (pgeof := measure(PGEOF, task, setting.repeats, features, cloud.untied))

    by_radius, features = _onepath(setting, cloud, threads, radius * cloud.unit)
    by_radius.note = (
        f"jakteristics has no k; radius {radius * cloud.unit:.3g} holds {neighbors:.1f} on average"
    )
    yield by_radius
    has_extent = features["eigenvalue_1"] > 0  # for a point that is alone, jakteristics gives NaN
    yield (jakteristics := measure(JAKTERISTICS, task, setting.repeats, features, has_extent))

    if isinstance(scipy, Measurement):
        yield Score("against SciPy", ours.median / scipy.median, "x", at_least=12)
        yield Score("later jobs against SciPy", pooled.median / scipy.median, "x")
    if isinstance(pgeof, Measurement) and isinstance(jakteristics, Measurement):
        ratio = ours.median / max(pgeof.median, jakteristics.median)
        yield Score("against the faster of the other two", ratio, "x", at_least=4)
    elif isinstance(pgeof, Measurement):
        yield Score("against pgeof", ours.median / pgeof.median, "x")
    if isinstance(jakteristics, Measurement):
        ratio = by_radius.median / jakteristics.median
        yield Score("against jakteristics, both by radius", ratio, "x")


def run(setting: Setting) -> Iterator[Result]:
    tile, peer_tile = setting.tile, setting.peer_tile  # read now, on all cores
    for threads in sorted({1, setting.onepath.threads}):
        with on_cores(threads):
            yield from _compare(setting, threads)
            if tile is not peer_tile:
                yield Heading(f"{tile.description}; k = {K}; threads = {threads}")
                yield _onepath(setting, tile, threads)[0]
