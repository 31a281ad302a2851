"""The image kernels on the CPU, against OpenCV and libvips with as many threads."""

import importlib.util
import time
from collections.abc import Callable, Iterator
from typing import Any

from onepath_bench.image_jobs import JOBS
from onepath_bench.peers import cpu_images
from onepath_bench.photo import require_alike
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

PEERS = {"OpenCV": ("cv2", cpu_images.opencv), "libvips": ("pyvips", cpu_images.libvips)}


def _milliseconds(way: Callable[[], Any]) -> float:
    start = time.perf_counter()
    way()
    return (time.perf_counter() - start) * 1e3


def _compare(setting: Setting, name: str, threads: int) -> Iterator[Result]:
    photo, job, runs = setting.photo, JOBS[name], 2 * setting.repeats + 1
    yield Heading(f"{photo.description}; {job.label}; threads: {threads}")
    options = "--backend=cpu", f"--threads={threads}"
    times, result = photo.timed(setting.onepath, job.step, runs, *options)
    yield (ours := Measurement("onepath", "ms", times))
    theirs = []
    for peer, (module, ways) in PEERS.items():
        if not importlib.util.find_spec(module):
            yield Missing(peer, f"there is no module {module}")
            continue
        for label, way in ways(name, photo.pixels, result, threads).items():
            note = require_alike(peer, way(), result, job.mean_difference)
            times = [_milliseconds(way) for _ in range(runs)]
            theirs.append(Measurement(f"{peer}: {label}", "ms", times, note))
    yield from theirs
    if theirs:
        ratio = min(each.median for each in theirs) / ours.median
        yield Score("against the fastest", ratio, "x", at_least=1.5 if name == "rotate" else 1)


def run(setting: Setting) -> Iterator[Result]:
    for threads in sorted({1, setting.onepath.threads}):
        for name in JOBS:
            yield from _compare(setting, name, threads)
