"""Passes arrays of NumPy, CuPy, PyTorch and their like, by DLPack."""

import sys
from typing import Any

import numpy as np

from onepath import _native
from onepath._errors import UsageError
from onepath._tracking import active_trackers, key_of

Array = Any

_CUDA_DEVICE_TYPES = (2, 13)  # its own memory, and managed memory


def as_array(value: Any) -> Array:
    return value if hasattr(value, "__dlpack__") else np.asarray(value)


def _is_on_gpu(array: Array) -> bool:
    return array.__dlpack_device__()[0] in _CUDA_DEVICE_TYPES


class Exchange:
    """The arrays of one call. Its results are of the library that its inputs are of."""

    __slots__ = ("_engine", "_model", "_setup")

    def __init__(self, engine: _native.Engine, setup: _native.Setup) -> None:
        self._engine = engine
        self._setup = setup
        self._model: Array = None  # the first input on a GPU, or else the first that is not NumPy's

    @property
    def library(self) -> str:
        if self._model is None:
            return "numpy"
        homes = (kind.__module__.partition(".")[0] for kind in type(self._model).__mro__)
        for home in homes:
            if hasattr(sys.modules.get(home), "from_dlpack"):
                return home
        namespace = getattr(self._model, "__array_namespace__", None)
        if namespace is not None:
            return str(namespace().__name__)
        if not _is_on_gpu(self._model):
            return "numpy"
        raise UsageError(f"no from_dlpack is known for a {type(self._model).__name__}")

    def give(self, value: _native.Value, name: str, array: Array, whole: Array = None) -> None:
        """`whole` is what `array` was cut from."""
        key = key_of(array if whole is None else whole) if active_trackers.get() else ""
        passed = self._numpy(name, array) if isinstance(array, np.ndarray) else self._capsule(array)
        value.add(self._engine, name, passed, key)

    def take(self, value: _native.Value, name: str) -> Array:
        library = self.library
        array, flipped = value.array(name, library == "torch")
        if library == "numpy":
            return array
        module = sys.modules[library]
        if not isinstance(array, np.ndarray):
            array = module.from_dlpack(array)
        elif _is_on_gpu(self._model):  # it is empty, or was given on the host
            array = self._uploaded(module, array)
        else:
            array = module.from_dlpack(array if array.flags.writeable else array.copy())
        return array.flip(flipped) if flipped else array

    def _uploaded(self, module: Any, array: Array) -> Array:
        if module.__name__ != "cupy":
            return module.asarray(array.copy(), device=self._model.device)
        with self._model.device:
            return module.asarray(array)

    @staticmethod
    def _numpy(name: str, array: Array) -> Array:
        kind = array.dtype
        if kind.kind not in "biufc" or isinstance(array, np.ma.MaskedArray):
            what = "masked" if isinstance(array, np.ma.MaskedArray) else f"of {kind}"
            raise UsageError(f"'{name}' is {what}, and must be a plain array of numbers")
        # DLPack has one byte order, and counts strides in elements.
        is_whole = kind.kind != "c" or not any(step % kind.itemsize for step in array.strides)
        if kind.isnative and array.flags.aligned and is_whole:
            return array
        return array.astype(kind.newbyteorder("="))

    def _capsule(self, array: Array) -> object:
        """The array's library makes our stream wait for the work that it has queued."""
        device_type, device = array.__dlpack_device__()
        is_on_gpu = device_type in _CUDA_DEVICE_TYPES
        if self._model is None or (is_on_gpu and not _is_on_gpu(self._model)):
            self._model = array
        stream = self._setup.input_stream(device) if is_on_gpu else None
        try:
            return array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:  # a library from before DLPack had versions
            return array.__dlpack__(stream=stream)
