"""matmul, FFT and solve from small to large, against NumPy and CuPy; and where the GPU wins."""

import importlib.util
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onepath_bench.events import times_after_upload
from onepath_bench.onepath import Step
from onepath_bench.results import BenchError, Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

Array = NDArray[Any]
WARM_UPS = 2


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
        [(2**power,) for power in (10, 14, 18, 22, 24)],
        [{"op": "array.fft"}],
        lambda module, a: module.fft.fft(a),
        1e-5,
    ),
    Job(
        "FFT in two dimensions",
        "complex64",
        [*SQUARES[1::2]],
        [{"op": "array.fft", "axes": [0, 1]}],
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


def _ours(setting: Setting, job: Job, backend: str, expected: Array) -> Iterator[Measurement]:
    """The step's time and, on a device, that with its copies."""
    steps = [{"op": "array.read", "id": "a"}, *job.steps, {"op": "array.write"}]
    jobs, options = WARM_UPS + 2 * setting.repeats + 1, ("--jobs=1", f"--backend={backend}")
    with setting.onepath.batch(steps, setting.scratch / "a.npy", jobs, *options) as batch:
        _require_close(f"onepath on {backend}", job, np.load(batch.last_output()), expected)
    timed = batch.jobs[WARM_UPS:]
    yield Measurement(f"onepath on {backend}", "ms", [each["steps"][-2]["ms"] for each in timed])
    if backend != "cpu":
        phases = ("upload", "compute", "download")
        times = [sum(each["phases_ms"][phase] for phase in phases) for each in timed]
        yield Measurement("  with its upload and download", "ms", times)


def _numpy(job: Job, array: Array, runs: int, threads: int) -> Measurement:
    from threadpoolctl import threadpool_limits

    times = []
    with threadpool_limits(threads):  # tools/bench gives OpenBLAS one, for another peer's sake
        for _ in range(WARM_UPS + runs):
            start = time.perf_counter()
            job.way(np, array)
            times.append((time.perf_counter() - start) * 1e3)
    return Measurement("NumPy", "ms", times[WARM_UPS:])


def _cupy(job: Job, array: Array, runs: int, expected: Array) -> Measurement:
    import cupy

    resident = cupy.asarray(array)
    _require_close("CuPy", job, job.way(cupy, resident).get(), expected)
    times = times_after_upload(lambda: job.way(cupy, resident), resident, array, WARM_UPS + runs)
    return Measurement("CuPy", "ms", times[WARM_UPS:])


def _compare(setting: Setting, job: Job) -> Iterator[Result]:
    runs, device = 2 * setting.repeats + 1, setting.device_backend
    wins: dict[str, int | None] = {"on data that is there": None, "with its copies": None}
    for shape in job.shapes:
        array = _noise(shape, job.dtype)
        np.save(setting.scratch / "a.npy", array)
        expected = job.way(np, array)
        yield Heading(f"{job.label}; {job.dtype} {shape}; threads: {setting.onepath.threads}")
        yield (theirs := _numpy(job, array, runs, setting.onepath.threads))
        yield (on_cpu := next(_ours(setting, job, "cpu", expected)))
        yield Score("time against NumPy's", on_cpu.median / theirs.median, "x", at_most=1.05)
        if reason := setting.onepath.why_missing(device):
            yield Missing(f"onepath on {device}", reason)
            continue
        yield from (on_gpu := list(_ours(setting, job, device, expected)))
        for case, measured in zip(wins, on_gpu, strict=True):
            wins[case] = (wins[case] or shape[0]) if measured.median < on_cpu.median else None
        if not importlib.util.find_spec("cupy"):
            yield Missing("CuPy", "there is no module cupy")
            continue
        yield (theirs := _cupy(job, array, runs, expected))
        yield Score("time against CuPy's", on_gpu[0].median / theirs.median, "x", at_most=1.05)
    for case, side in wins.items():
        if side:
            yield Score(f"the GPU wins {case} from", side, "a side")


def run(setting: Setting) -> Iterator[Result]:
    for job in JOBS:
        yield from _compare(setting, job)
