"""Softplus against NumPy, numexpr and CuPy; a cached kernel's load; a formula's peak memory."""

import importlib.util
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from onepath_bench.onepath import Step
from onepath_bench.peers import softplus
from onepath_bench.results import BenchError, Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

ELEMENTS = 1 << 28
SAMPLE = np.s_[::997]
READ: Step = {"op": "array.read", "id": "a"}
WRITE: Step = {"op": "array.write"}
SOFTPLUS = [READ, {"op": "expr", "formula": "maximum(x, 0) + log1p(exp(-abs(x)))"}, WRITE]
IN_STEPS = [
    READ,
    {"op": "expr", "formula": "exp(-abs(x))"},
    {"op": "expr", "formula": "log1p(x)", "id": "tail"},
    {"op": "expr", "formula": "maximum(a, 0) + tail", "inputs": ["a", "tail"]},
    WRITE,
]


def _save_input(path: Path, size: int) -> Any:
    x = np.random.default_rng(0).standard_normal(size, "float32")
    x *= 5
    np.save(path, x)
    return x


def _require_softplus(who: str, sample: Any, x: Any) -> None:
    expected = np.logaddexp(x[SAMPLE].astype("float64"), 0)
    if sample.dtype != "float32" or not np.allclose(sample, expected, rtol=1e-6, atol=0):
        raise BenchError(f"{who} and the float64 reference disagree")


def _ours(setting: Setting, path: Path, x: Any, backend: str) -> Measurement:
    """The step's time, in jobs that follow a first one by one."""
    options = f"--backend={backend}", "--jobs=1"
    with setting.onepath.batch(SOFTPLUS, path, setting.repeats + 1, *options) as batch:
        _require_softplus("onepath", np.load(batch.last_output(), "r")[SAMPLE], x)
        return Measurement("onepath", "ms", [job["steps"][1]["ms"] for job in batch.jobs[1:]])


def _on_cpu(setting: Setting, path: Path, x: Any) -> Iterator[Result]:
    yield Heading(f"Softplus of {x.size:,} float32, on {setting.onepath.threads} threads")
    yield (ours := _ours(setting, path, x, "cpu"))
    ways = softplus.with_numpy(x)
    if importlib.util.find_spec("numexpr"):
        ways |= softplus.with_numexpr(x, setting.onepath.threads)
    else:
        yield Missing("numexpr", "there is no module numexpr")
    medians = []
    for name, way in ways.items():
        _require_softplus(name, way()[SAMPLE], x)
        peer = Measurement(name, "ms", [softplus.host_ms(way) for _ in range(setting.repeats)])
        medians.append(peer.median)
        yield peer
    yield Score("against the fastest", min(medians) / ours.median, "x", at_least=2)


def _on_cuda(setting: Setting, path: Path, x: Any) -> Iterator[Result]:
    yield Heading(f"Softplus of {x.size:,} float32, on CUDA")
    yield (ours := _ours(setting, path, x, "cuda"))
    if not importlib.util.find_spec("cupy"):
        yield Missing("CuPy", "there is no module cupy")
        return
    import cupy

    def measure(name: str, way: softplus.Way) -> Measurement:
        return Measurement(name, "ms", [softplus.device_ms(way) for _ in range(setting.repeats)])

    source, copy = cupy.asarray(x), cupy.empty(x.shape, x.dtype)
    yield (peer := measure("a copy", lambda: copy.data.copy_from_async(source.data, x.nbytes)))
    yield Score("of the copy's bandwidth", 100 * peer.median / ours.median, "%", at_least=80)
    for (name, way), target in zip(softplus.with_cupy(source).items(), [8, 1], strict=True):
        _require_softplus(name, way()[SAMPLE].get(), x)
        yield (peer := measure(name, way))
        yield Score(f"against {name}", peer.median / ours.median, "x", at_least=target)


def _loading(setting: Setting, path: Path) -> Iterator[Result]:
    yield Heading("Softplus's kernel in a new process, from its source to the device")
    _save_input(path, 1000)
    times: dict[str, list[float]] = {"compiled": [], "cached": []}
    for run in range(2 * setting.repeats):
        with (
            mock.patch.dict(os.environ, ONEPATH_CACHE_DIR=f"{setting.scratch}/cache{run // 2}"),
            setting.onepath.batch(SOFTPLUS, path, 1, "--backend=cuda") as batch,
        ):
            results = batch.jobs[0]["steps"][1]["result"]
            times[results["code"]].append(results["code_ms"])
    yield Measurement("compiled", "ms", times["compiled"])
    yield (cached := Measurement("from the disk cache", "ms", times["cached"]))
    yield Score("a cached kernel's load", cached.median, "ms", at_most=10)


def _memory(setting: Setting, path: Path, backends: list[str]) -> Iterator[Result]:
    x = _save_input(path, ELEMENTS + 1)  # a power of two would hide any rounding up
    yield Heading(f"Peak memory of softplus in three steps, on {x.size:,} float32")
    for backend in backends:
        with setting.onepath.batch(IN_STEPS, path, 1, f"--backend={backend}") as batch:
            _require_softplus("onepath", np.load(batch.last_output(), "r")[SAMPLE], x)
        if backend == "cpu":
            label, peak = "the process, on the CPU", batch.cost.peak_bytes
        else:
            label, peak = "the job's buffers, on CUDA", batch.jobs[0]["peak_device_mb"] * 2**20
        yield Measurement(label, "MB", [peak / 2**20])
        excess = round(100 * (peak / 2 / x.nbytes - 1), 2) + 0  # which makes a zero positive
        yield Score("beyond the input and output", excess, "%", at_most=5)


def run(setting: Setting) -> Iterator[Result]:
    path = setting.scratch / "values.npy"
    x = _save_input(path, ELEMENTS)
    yield from _on_cpu(setting, path, x)
    if reason := setting.onepath.why_missing("cuda"):
        yield Missing("onepath on cuda", reason)
    else:
        yield from _on_cuda(setting, path, x)
        yield from _loading(setting, path)
    yield from _memory(setting, path, ["cpu"] if reason else ["cpu", "cuda"])
    path.unlink()
