"""The CPU's compute on all threads, against one."""

from collections.abc import Iterator

from onepath_bench.answers import K
from onepath_bench.results import Heading, Result, Score, rate
from onepath_bench.setting import Setting


def run(setting: Setting) -> Iterator[Result]:
    onepath, cloud = setting.onepath, setting.tile
    yield Heading(f"{cloud.description}; k = {K}")
    first, later = [], []
    for threads in (1, onepath.threads):
        seconds = onepath.run(cloud, "cpu", threads, jobs=1 + setting.repeats).compute_seconds
        first.append(rate(f"threads = {threads}, a process's first job", cloud.count, seconds[:1]))
        later.append(rate(f"threads = {threads}, later jobs", cloud.count, seconds[1:]))
        yield from (first[-1], later[-1])
    target = 12 if onepath.threads == 16 else None
    for label, (one, many) in (("the first job", first), ("later jobs", later)):
        yield Score(label, many.median / one.median, "x", at_least=target)
