"""matmul, FFT and solve from small to large, against NumPy and CuPy; and where the GPU wins."""

import importlib.util
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onepath_bench.onepath import Step
from onepath_bench.results import BenchError, Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

Array = NDArray[Any]
IN_A_ROW = 4  # calls of an operation, of which the first finds caches cold and threads asleep


@dataclass
class Job:
    """Its steps follow a reader, whose id is "a", and the last of them is timed."""

    label: str
    dtype: str
    shapes: list[tuple[int, ...]]
    steps: list[Step]
    way: Callable[[Any, Any], Any]  # of NumPy or CuPy, and the array
    tolerance: float


SQUARES = [(side, side) for side in (64, 256, 1024, 2048, 4096)]
PRODUCT: list[Step] = [{"op": "array.matmul", "inputs": ["a", "a"]}]
JOBS = [
    Job("matmul", "float32", [*SQUARES], PRODUCT, lambda _, a: a @ a, 1e-4),
    Job("matmul", "float64", [*SQUARES], PRODUCT, lambda _, a: a @ a, 1e-12),
    Job(
        "FFT",
        "complex64",
        [(2**power,) for power in (10, 14, 18, 22)],
        [{"op": "array.fft", "inputs": "a"}],
        lambda module, a: module.fft.fft(a),
        1e-5,
    ),
    Job(
        "FFT in two dimensions",
        "complex64",
        [*SQUARES[1::2]],
        [{"op": "array.fft", "inputs": "a", "axes": [0, 1]}],
        lambda module, a: module.fft.fft2(a),
        1e-5,
    ),
    Job(
        "solve, for one vector",
        "float64",
        [*SQUARES],
        [
            {"op": "array.slice", "id": "b", "index": "0"},
            {"op": "array.solve", "inputs": ["a", "b"]},
        ],
        lambda module, a: module.linalg.solve(a, a[0]),
        1e-8,
    ),
]


def _noise(shape: tuple[int, ...], dtype: str) -> Array:
    count = int(np.prod(shape)) * (2 if dtype.startswith("complex") else 1)
    parts = np.random.default_rng(0).standard_normal(count).astype(np.finfo(dtype).dtype)
    return parts.view(dtype).reshape(shape)


def _require_close(who: str, job: Job, found: Array, expected: Array) -> None:
    error = float(abs(found - expected).max() / abs(expected).max())
    if not error <= job.tolerance:
        raise BenchError(f"{who} and NumPy differ by {error:.1e} of the largest value")


def _ours(
    setting: Setting, job: Job, backend: str, expected: Array
) -> tuple[Measurement, Measurement]:
    """The step in a row of its like; and as its job's first, with a device's copies."""
    *before, step = job.steps
    steps = [{"op": "array.read", "id": "a"}, *before, *[step] * IN_A_ROW, {"op": "array.write"}]
    jobs, options = 1 + setting.repeats, ("--jobs=1", f"--backend={backend}")
    with setting.onepath.batch(steps, setting.scratch / "a.npy", jobs, *options) as batch:
        _require_close(f"onepath on {backend}", job, np.load(batch.last_output()), expected)
    later, first = [], []
    for record in batch.jobs[1:]:
        head, *rest = (each["ms"] for each in record["steps"][-1 - IN_A_ROW : -1])
        later += rest
        first.append(head + record["phases_ms"]["upload"] + record["phases_ms"]["download"])
    alone = "  first in its job" + ("" if backend == "cpu" else ", with its copies")
    return Measurement(f"onepath on {backend}", "ms", later), Measurement(alone, "ms", first)


def _numpy(setting: Setting, job: Job, array: Array) -> Measurement:
    from threadpoolctl import threadpool_limits

    times = []
    # tools/bench gives OpenBLAS one thread, for another peer's sake.
    with threadpool_limits(setting.onepath.threads):
        for _ in range(1 + (IN_A_ROW - 1) * setting.repeats):
            start = time.perf_counter()
            job.way(np, array)
            times.append((time.perf_counter() - start) * 1e3)
    return Measurement("NumPy", "ms", times[1:])


def _cupy(setting: Setting, job: Job, array: Array, expected: Array) -> Measurement:
    import cupy

    resident = cupy.asarray(array)
    _require_close("CuPy", job, job.way(cupy, resident).get(), expected)
    times = []
    for _ in range(setting.repeats):
        pairs = [(cupy.cuda.Event(), cupy.cuda.Event()) for _ in range(IN_A_ROW)]
        for start, end in pairs:
            start.record()
            job.way(cupy, resident)
            end.record()
        cupy.cuda.Device().synchronize()
        times += [cupy.cuda.get_elapsed_time(*pair) for pair in pairs[1:]]
    return Measurement("CuPy", "ms", times)


def _compare(setting: Setting, job: Job) -> Iterator[Result]:
    device = setting.device_backend
    wins: dict[str, int | None] = {"in a row": None, "with its copies": None}
    for shape in job.shapes:
        array = _noise(shape, job.dtype)
        np.save(setting.scratch / "a.npy", array)
        expected = job.way(np, array)
        yield Heading(f"{job.label}; {job.dtype} {shape}; threads: {setting.onepath.threads}")
        yield from (on_cpu := _ours(setting, job, "cpu", expected))
        yield (theirs := _numpy(setting, job, array))
        yield Score("time against NumPy's", on_cpu[0].median / theirs.median, "x", at_most=1.05)
        if reason := setting.onepath.why_missing(device):
            yield Missing(f"onepath on {device}", reason)
            continue
        yield from (on_gpu := _ours(setting, job, device, expected))
        for case, there, here in zip(wins, on_gpu, on_cpu, strict=True):
            wins[case] = (wins[case] or shape[0]) if there.median < here.median else None
        if not importlib.util.find_spec("cupy"):
            yield Missing("CuPy", "there is no module cupy")
            continue
        yield (theirs := _cupy(setting, job, array, expected))
        yield Score("time against CuPy's", on_gpu[0].median / theirs.median, "x", at_most=1.05)
    for case, side in wins.items():
        if side:
            yield Score(f"the GPU wins {case} from", side, "a side")


def run(setting: Setting) -> Iterator[Result]:
    for job in JOBS:
        yield from _compare(setting, job)
