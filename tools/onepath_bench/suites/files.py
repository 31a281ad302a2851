"""The whole command, LAZ to LAZ from a cold start, and its peak memory, against PDAL."""

from collections.abc import Iterator, Sequence

from onepath_bench.answers import K
from onepath_bench.cloud import Cloud
from onepath_bench.peers import pdal_command
from onepath_bench.processes import Cost, on_cores
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

BYTES = "bytes/point"


def _time(label: str, costs: Sequence[Cost], note: str) -> Measurement:
    return Measurement(label, "s", [cost.seconds for cost in costs], note)


def _host_memory(costs: Sequence[Cost], cloud: Cloud) -> Measurement:
    return Measurement("  peak host memory", BYTES, [c.peak_bytes / cloud.count for c in costs])


def _backends(setting: Setting) -> Iterator[Result]:
    onepath, cloud = setting.onepath, setting.tile
    yield Heading(f"{cloud.description}; k = {K}; threads = {onepath.threads}")
    host, device, seconds = [], [], {}
    for backend in ("auto", "cpu", "cuda"):
        label = f"onepath --backend {backend}"
        if backend != "auto" and (reason := onepath.why_missing(backend)):
            yield Missing(label, reason)
            continue
        runs = [onepath.run(cloud, backend, onepath.threads) for _ in range(setting.repeats)]
        costs = [each.cost for each in runs]
        paths = " and ".join(sorted({each.backend for each in runs}))
        yield (time := _time(label, costs, f"ran on {paths}"))
        seconds[backend] = time.median
        yield (memory := _host_memory(costs, cloud))
        host.append(memory.median)
        if any(peaks := [each.peak_device_bytes / cloud.count for each in runs]):
            yield (memory := Measurement("  peak device memory", BYTES, peaks))
            device.append(memory.median)
    if "cuda" in seconds:
        yield Score("auto, on a host with a GPU", seconds["auto"], "s", at_most=2.5)
        yield Score("device memory", max(device), BYTES, at_most=100)
    yield Score("host memory, on the worst path", max(host), BYTES, at_most=150)


def _against_pdal(setting: Setting) -> Iterator[Result]:
    version = pdal_command.version()
    if version is None:
        yield Missing("PDAL", "pdal is not on PATH")
        return
    onepath, cloud = setting.onepath, setting.peer_tile
    threads = min(2, onepath.threads)  # the target is for 2 cores
    yield Heading(f"{cloud.description}; k = {K}; threads = {threads}")
    ours, theirs = [], []
    with on_cores(threads):
        for _ in range(setting.repeats):
            result = onepath.run(cloud, "cpu", threads)
            ours.append(result.cost)
            theirs.append(pdal_command.run(cloud, threads, setting.scratch, result.features))
    yield (our_time := _time("onepath --backend cpu", ours, "writes 10 features"))
    yield _host_memory(ours, cloud)
    yield (their_time := _time("PDAL", theirs, f"{version}, writes 7 features"))
    yield _host_memory(theirs, cloud)
    yield Score("against PDAL", their_time.median / our_time.median, "x", at_least=35)


def run(setting: Setting) -> Iterator[Result]:
    yield from _backends(setting)
    yield from _against_pdal(setting)
