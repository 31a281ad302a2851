"""Softplus by NumPy, numexpr and CuPy, each in the ways that its users would write it."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

Way = Callable[[], Any]


def formula(library: Any, x: Any) -> Any:
    return library.maximum(x, 0) + library.log1p(library.exp(-library.abs(x)))


def with_numpy(x: Any) -> dict[str, Way]:
    out, tail = np.ones_like(x), np.ones_like(x)

    def in_place() -> Any:
        np.log1p(np.exp(np.negative(np.abs(x, tail), tail), tail), tail)
        return np.add(np.maximum(x, 0, out=out), tail, out)

    return {"NumPy": lambda: formula(np, x), "NumPy, in place": in_place}


def with_numexpr(x: Any, threads: int) -> dict[str, Way]:
    import numexpr

    numexpr.set_num_threads(min(threads, numexpr.MAX_THREADS))
    out = np.ones_like(x)
    text = "where(x > 0, x, 0) + log1p(exp(-abs(x)))"
    return {"numexpr": lambda: numexpr.evaluate(text, {"x": x}, out=out)}


def with_cupy(x: Any) -> dict[str, Way]:
    import cupy

    def softplus(values: Any) -> Any:
        return formula(cupy, values)

    fused = cupy.fuse(softplus)
    return {"CuPy": lambda: softplus(x), "cupy.fuse": lambda: fused(x)}


def host_ms(way: Way) -> float:
    start = time.perf_counter()
    way()
    return (time.perf_counter() - start) * 1e3


def device_ms(way: Way) -> float:
    """It is queued behind a first call, so that Python's own time does not count."""
    import cupy

    start, end = cupy.cuda.Event(), cupy.cuda.Event()
    way()
    start.record()
    way()
    end.record()
    end.synchronize()
    return float(cupy.cuda.get_elapsed_time(start, end))
