"""What a call from Python costs, and how long the command takes to start."""

import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from onepath_bench import answers
from onepath_bench.onepath import FEATURES_JOB
from onepath_bench.package import package_of
from onepath_bench.processes import cost_of
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

CALLS = 2000


def tiny_calls(onepath: Any, setting: Setting) -> Iterator[Result]:
    yield Heading(f"A call on 16 numbers, or 8 x 8 pixels; the mean of {CALLS:,}")
    numbers, pixels = np.arange(16.0), np.zeros((8, 8, 3), np.uint8)
    calls: dict[str, Callable[[], object]] = {
        "array.sort": lambda: onepath.array.sort(numbers),
        "array.reduce": lambda: onepath.array.reduce(numbers, operation="sum"),
        "array.matmul": lambda: onepath.array.matmul(numbers, numbers),
        "image.flip": lambda: onepath.image.flip(pixels),
        "expr": lambda: onepath.expr(numbers, formula="x * 2 + 1"),
    }
    for name, call in calls.items():
        call()
        seconds = timeit.repeat(call, number=CALLS, repeat=setting.repeats)
        yield (found := Measurement(name, "us", [1e6 * each / CALLS for each in seconds]))
        yield Score("for each call", found.median, "us", at_most=50)


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return 1e3 * (time.perf_counter() - start), result


def features(onepath: Any, setting: Setting, backend: str, xyz: Any) -> Iterator[Result]:
    """Both sides run three times in a process, and the last counts: the first fills the pools."""
    cloud, command = setting.tile, setting.onepath
    library = type(xyz).__module__
    yield Heading(f"{cloud.description}; {backend}, from {library}; threads = {command.threads}")
    theirs, ours = [], []
    found: Any = None
    for _ in range(setting.repeats):
        theirs.append(1e3 * command.run(cloud, backend, command.threads, 3).compute_seconds[-1])
        with onepath.options(backend=backend):
            for _ in range(3):
                found = None
                ms, found = timed(partial(onepath.points.features, xyz, k=answers.K))
        ours.append(ms)
    columns = {name: found[name][cloud.rows] for name in answers.FEATURES}
    on_host = {name: c if library == "numpy" else c.get() for name, c in columns.items()}
    answers.require_equal(
        "Python and the float64 reference", on_host, cloud.reference, cloud.untied
    )
    yield (compute := Measurement("the command's compute", "ms", theirs))
    yield (call := Measurement("onepath.points.features, the whole call", "ms", ours))
    target = 1.05 if library == "numpy" else None
    yield Score("against the command", call.median / compute.median, "times", at_most=target)
    del found
    onepath.release_memory()


def start_up(setting: Setting) -> Iterator[Result]:
    yield Heading("The whole command on 1,000 points, LAZ to LAZ, with all plugins")
    file = setting.scratch / "tiny.laz"
    setting.onepath.sample(file, 1000)
    with setting.onepath.command(FEATURES_JOB, file, 1) as command:
        costs = [cost_of(*command, "--overwrite") for _ in range(4 * setting.repeats)]
    file.unlink()
    yield (found := Measurement("onepath run", "ms", [1e3 * cost.seconds for cost in costs]))
    yield Score("start to end", found.median, "ms", at_most=30)


def run(setting: Setting) -> Iterator[Result]:
    yield from start_up(setting)
    try:
        onepath = package_of(setting.onepath.executable)
    except ImportError as error:
        yield Missing("the Python package", str(error))
        return
    yield from tiny_calls(onepath, setting)
    cloud = onepath.points.read(setting.tile.path)
    xyz = np.column_stack([cloud[axis] for axis in "xyz"])
    del cloud
    yield from features(onepath, setting, "cpu", xyz)
    try:
        import cupy

        on_gpu = cupy.asarray(xyz)
    except (ImportError, RuntimeError) as error:
        yield Missing("CuPy", str(error))
        return
    yield from features(onepath, setting, "cuda", on_gpu)
