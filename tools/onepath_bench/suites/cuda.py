"""Index, search and ten features on the GPU, without transfers, against CuPy."""

from collections.abc import Iterator

from onepath_bench.answers import K
from onepath_bench.peers.cupy_tree import CUPY
from onepath_bench.peers.library import measure, task_for
from onepath_bench.results import Heading, Measurement, Missing, Result, Score, rate
from onepath_bench.setting import Setting


def run(setting: Setting) -> Iterator[Result]:
    onepath = setting.onepath
    if reason := onepath.why_missing("cuda"):
        yield Missing("onepath on cuda", reason)
        return
    cloud = setting.tile
    yield Heading(f"{cloud.description}; k = {K}")
    batch = onepath.run(cloud, "cuda", onepath.threads, jobs=1 + setting.repeats)
    cold, *warm = batch.compute_seconds
    yield rate("onepath, first job of a process", cloud.count, [cold])
    yield (ours := rate("onepath, later jobs", cloud.count, warm))
    yield Score("onepath", ours.median, ours.unit, at_least=1000)
    task = task_for(cloud, onepath.threads)
    yield (cupy := measure(CUPY, task, setting.repeats, batch.features, cloud.untied))
    if isinstance(cupy, Measurement):
        yield Score("against CuPy", ours.median / cupy.median, "x", at_least=50)
