"""NVIDIA's NPP, through ctypes, on CuPy's arrays."""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from onepath_bench import image_jobs as jobs
from onepath_bench.results import BenchError

LINEAR, SUPER_SAMPLING = 2, 8
REPLICATE = 2


def _struct(*types: Any) -> Any:
    fields = [(f"field_{i}", kind) for i, kind in enumerate(types)]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


Pair = _struct(c_int, c_int)
Rectangle = _struct(c_int, c_int, c_int, c_int)
StreamContext = _struct(c_void_p, *[c_int] * 4, c_size_t, c_int, c_int, c_uint, c_int)


def ways(name: str, source: Any, out: Any) -> dict[str, Callable[[], None]]:
    """The ways in which it can do a job. Each queues its work on the default stream."""
    import cupy

    major = cupy.cuda.runtime.runtimeGetVersion() // 1000
    geometry, filters = (ctypes.CDLL(f"libnppi{part}.so.{major}") for part in "gf")
    device = cupy.cuda.runtime.getDeviceProperties(0)
    names = "multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock sharedMemPerBlock"
    context = StreamContext(None, 0, *map(device.get, [*names.split(), "major", "minor"]))

    def call(function: Any, *arguments: Any) -> None:
        if (status := function(*arguments, context)) < 0:
            raise BenchError(f"NPP's {function.__name__} gave the status {status}")

    def memory(array: Any) -> tuple[c_void_p, int]:
        return c_void_p(array.data.ptr), array.strides[0]

    size, new_size = source.shape[1::-1], out.shape[1::-1]
    whole, new_whole = Rectangle(0, 0, *size), Rectangle(0, 0, *new_size)
    pixels, step = memory(source)
    turned = pixels, Pair(*size), step, whole, *memory(out), new_whole
    matrix = jobs.rotation(*size)
    shift = c_double(jobs.ANGLE), c_double(matrix[0, 2]), c_double(matrix[1, 2])
    coefficients = (c_double * 6)(*matrix.ravel())
    resized = *memory(source), Pair(*size), whole, *memory(out), Pair(*new_size), new_whole
    filtered = *memory(source), Pair(*size), Pair(0, 0), *memory(out), Pair(*size)
    box = Pair(jobs.BOX, jobs.BOX), Pair(jobs.BOX // 2, jobs.BOX // 2)
    weights = cupy.asarray(jobs.gaussian_weights())
    resize = geometry.nppiResize_8u_C3R_Ctx
    gaussian = filters.nppiFilterGaussAdvancedBorder_8u_C3R_Ctx
    every: dict[str, dict[str, Callable[[], None]]] = {
        "rotate": {
            "Rotate": lambda: call(geometry.nppiRotate_8u_C3R_Ctx, *turned, *shift, LINEAR),
            "WarpAffine": lambda: call(
                geometry.nppiWarpAffine_8u_C3R_Ctx, *turned, coefficients, LINEAR
            ),
        },
        "shrink": {"Resize, super sampling": lambda: call(resize, *resized, SUPER_SAMPLING)},
        "enlarge": {"Resize, linear": lambda: call(resize, *resized, LINEAR)},
        "box": {
            "FilterBoxBorder": lambda: call(
                filters.nppiFilterBoxBorder_8u_C3R_Ctx, *filtered, *box, REPLICATE
            )
        },
        "gaussian": {
            "FilterGaussAdvancedBorder": lambda: call(
                gaussian, *filtered, len(weights), c_void_p(weights.data.ptr), REPLICATE
            )
        },
    }
    return every[name]
