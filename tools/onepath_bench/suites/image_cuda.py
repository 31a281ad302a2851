"""The image kernels on CUDA, against NPP and CuPy; and three kernels for one rotation."""

import csv
import importlib.util
import shutil
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from onepath_bench.image_jobs import ANGLE, JOBS
from onepath_bench.peers import npp
from onepath_bench.photo import Pixels, require_alike
from onepath_bench.processes import output_of
from onepath_bench.results import BenchError, Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

METRICS = {
    "sm__warps_active.avg.pct_of_peak_sustained_active": ("achieved occupancy", "%", 1),
    "dram__bytes.sum.per_second": ("memory bandwidth", "GB/s", 1e-9),
    "l1tex__throughput.avg.pct_of_peak_sustained_active": ("use of L1", "%", 1),
    "sm__inst_executed.sum": ("instructions of warps", "M", 1e-6),
}


def _times(way: Callable[[], Any], source: Any, pixels: Pixels, runs: int) -> list[float]:
    """As onepath's steps are timed: by events, and queued while the upload is still running."""
    import cupy
    import cupyx

    pinned = cupyx.empty_like_pinned(pixels)
    pinned[:] = pixels
    times = []
    for _ in range(runs):
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        source.data.copy_from_host_async(pinned.ctypes.data, pinned.nbytes)
        start.record()
        way()
        end.record()
        end.synchronize()
        times.append(cupy.cuda.get_elapsed_time(start, end))
    return times


def _compare(setting: Setting, name: str) -> Iterator[Result]:
    photo, job, runs = setting.photo, JOBS[name], 2 * setting.repeats + 1
    yield Heading(f"{photo.description}; {job.label}")
    times, result = photo.timed(setting.onepath, job.step, runs, "--backend=cuda", "--device=0")
    yield (ours := Measurement("onepath", "ms", times))
    if not importlib.util.find_spec("cupy"):
        yield Missing("NPP and CuPy", "there is no module cupy")
        return
    import cupy
    from cupyx.scipy import ndimage

    source, out = cupy.asarray(photo.pixels), cupy.zeros(result.shape, "uint8")

    def measure(label: str, way: Callable[[], Any]) -> Measurement:
        out.fill(0)
        way()
        note = require_alike(label, out.get(), result, job.mean_difference)
        return Measurement(label, "ms", _times(way, source, photo.pixels, runs), note)

    try:
        theirs = [measure(f"NPP: {way[0]}", way[1]) for way in npp.ways(name, source, out).items()]
    except OSError as error:
        yield Missing("NPP", str(error))
    else:
        yield from theirs
        yield Score("against NPP", min(each.median for each in theirs) / ours.median, "x", 1)
    if name == "rotate":
        how = {"reshape": False, "output": out, "order": 1, "mode": "grid-constant"}
        yield (peer := measure("CuPy", lambda: ndimage.rotate(source, ANGLE, **how)))
        yield Score("against CuPy", peer.median / ours.median, "x", at_least=15)


def _counters(setting: Setting, step: dict[str, Any], options: list[str]) -> Iterator[Result]:
    if not shutil.which("ncu"):
        yield Missing("  Nsight Compute", "ncu is not on PATH")
        return
    ncu = ["ncu", "--csv", "--print-units=base", "--clock-control=none", "--nvtx"]
    ncu += ["--nvtx-include=bench.rotate/", f"--metrics={','.join(METRICS)}"]
    steps = [{"op": "image.read"}, step, {"op": "image.write"}]
    with setting.onepath.command(steps, setting.photo.path, 1) as command:
        lines = output_of(*ncu, *command, *options).splitlines()
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        label, unit, factor = METRICS[row["Metric Name"]]
        value = float(row["Metric Value"].replace(",", "")) * factor
        yield Measurement(f"  {label}", unit, [value])


def _rotations(setting: Setting) -> Iterator[Result]:
    photo, onepath = setting.photo, setting.onepath
    yield Heading(f"{photo.description}; three kernels that {JOBS['rotate'].label}")
    _, expected = photo.timed(onepath, JOBS["rotate"].step, 0, "--backend=cpu")
    folder = onepath.executable.parents[1] / "lib/onepath/bench"
    options = ["--backend=cuda", "--device=0", f"--plugin-dir={folder}"]
    for kernel in ("naive", "coalesced", "shared"):
        step = {"op": "bench.rotate", "kernel": kernel}
        times, result = photo.timed(onepath, step, 2 * setting.repeats + 1, *options)
        if not np.array_equal(result, expected):
            raise BenchError(f"the {kernel} kernel and the CPU path disagree")
        yield Measurement(kernel, "ms", times)
        yield from _counters(setting, step, options)


def run(setting: Setting) -> Iterator[Result]:
    if reason := setting.onepath.why_missing("cuda"):
        yield Missing("onepath on cuda", reason)
        return
    for name in JOBS:
        yield from _compare(setting, name)
    yield from _rotations(setting)
