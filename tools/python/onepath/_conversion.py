"""Between Python's objects and the engine's values."""

import importlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from onepath import _native
from onepath._arrays import Array, Exchange, as_array
from onepath._errors import UsageError
from onepath._values import Image, Points, Value

_AXES = ("x", "y", "z")
_SPARSE_MODULES = {"numpy": "scipy.sparse", "cupy": "cupyx.scipy.sparse"}


def kind_of(given: Any) -> str:
    """For a port that takes any kind."""
    if isinstance(given, Value):
        return given.kind
    return "points" if isinstance(given, dict) and all(a in given for a in _AXES) else "array"


class Conversion(Exchange):
    """An image comes back in the form that the call's first image was given in."""

    __slots__ = ("_image_rank",)

    def __init__(self, engine: _native.Engine, setup: _native.Setup) -> None:
        super().__init__(engine, setup)
        self._image_rank: int | None = None  # 0: it was an Image

    def to_native(self, given: Any, kind: str) -> _native.Value:
        if isinstance(given, str):
            raise UsageError(f"an input must be an array, not the string {given!r}")
        if isinstance(given, Value):
            return self._from_value(given)
        value = _native.Value(kind)
        if kind == "array" and type(given) is np.ndarray and not given.dtype.names:
            self.give(value, "data", given)  # the usual case, without the questions below
            return value
        if type(given) is not np.ndarray and not hasattr(given, "__dlpack__"):
            if isinstance(given, Mapping) or (kind == "points" and hasattr(given, "columns")):
                for name in given:
                    self.give(value, name, as_array(given[name]))
                return value
            if hasattr(given, "tocsr"):
                return self._from_sparse(given, value)
        self._from_array(as_array(given), value)
        return value

    def _from_array(self, array: Array, value: _native.Value) -> None:
        if isinstance(array, np.ndarray) and array.dtype.names:
            for name in array.dtype.names:
                self.give(value, name, array[name], array)
        elif value.kind == "points":
            if array.ndim != 2 or array.shape[1] != len(_AXES):
                raise UsageError(
                    "points are an array of the shape (n, 3), or a dict of columns, not an array "
                    f"of the shape {tuple(array.shape)}"
                )
            for place, name in enumerate(_AXES):
                self.give(value, name, array[:, place], array)
        elif value.kind == "image":
            self._note_image(array.ndim)
            self.give(value, "pixels", array)
        else:
            self.give(value, "data", array)

    def _note_image(self, rank: int) -> None:
        if self._image_rank is None:
            self._image_rank = rank

    def _from_value(self, given: Value) -> _native.Value:
        arrays = {name: as_array(array) for name, array in given.items()}
        is_whole = given.kind != "points" or _rows_in(arrays) == given._rows
        hidden = given._hidden if is_whole else None
        value = hidden.hidden_part() if hidden else _native.Value(given.kind)
        for name, array in arrays.items():
            self.give(value, name, array)
            value.set_attributes(name, given.array_attributes.get(name, {}))
        value.set_attributes(None, given.attributes)
        if given.kind == "image":
            self._note_image(0)
        return value

    def _from_sparse(self, matrix: Any, value: _native.Value) -> _native.Value:
        if matrix.ndim != 2:
            raise UsageError("a sparse array must have two axes")
        if matrix.format not in ("csr", "csc"):
            matrix = matrix.tocsr()
        indices, starts = matrix.indices, matrix.indptr
        lines, places = matrix.shape if matrix.format == "csr" else matrix.shape[::-1]
        if max(lines, places, indices.size) >= 2**31:
            raise UsageError("a sparse matrix is limited to 2^31 rows, columns and values")
        is_sound = starts.size == lines + 1 and starts[0] == 0 and (starts[1:] >= starts[:-1]).all()
        is_sound = is_sound and starts[-1] == indices.size == matrix.data.size
        if not is_sound or (indices.size and not 0 <= indices.min() <= indices.max() < places):
            raise UsageError("the sparse matrix has indices that are out of range")
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        for name, array in (("indptr", matrix.indptr), ("indices", matrix.indices)):
            self.give(value, name, array.astype("int32", order="C", copy=False))
        self.give(value, "values", matrix.data.astype(matrix.dtype, order="C", copy=False))
        value.set_attributes(None, {"sparse": matrix.format, "shape": list(matrix.shape)})
        return value

    def to_python(self, value: _native.Value, run: _native.Run) -> Any:
        names, kind = value.names(), value.kind
        if kind == "array":
            if len(names) == 1:
                return self.take(value, names[0])
            if "sparse" in value.attributes(None):
                return self._to_sparse(value)
            return self._to_value(Value("array"), value, names, run) if names else None
        if kind == "image" and self._image_rank:
            pixels = self.take(value, "pixels")
            return pixels[..., 0] if self._image_rank == 2 and pixels.shape[2] == 1 else pixels
        made = {"points": Points, "image": Image}.get(kind)
        return self._to_value(made() if made else Value(kind), value, names, run)

    def _to_value(
        self, made: Value, value: _native.Value, names: list[str], run: _native.Run
    ) -> Value:
        for name in names:
            made[name] = self.take(value, name)
            if own := value.attributes(name):
                made.array_attributes[name] = own
        made.attributes = value.attributes(None)
        made.result = json.loads(run.findings())
        made._hidden = value.hidden_part()
        made._rows = _rows_in(made)
        return made

    def _to_sparse(self, value: _native.Value) -> Any:
        attributes = value.attributes(None)
        arrays = tuple(self.take(value, name) for name in ("values", "indices", "indptr"))
        try:
            module = importlib.import_module(_SPARSE_MODULES[self.library])
        except (KeyError, ImportError):
            return Value(
                "array", zip(("values", "indices", "indptr"), arrays, strict=True), **attributes
            )
        layout = attributes["sparse"]
        made = getattr(module, f"{layout}_array", None) or getattr(module, f"{layout}_matrix")
        return made(arrays, shape=tuple(attributes["shape"]))


def _rows_in(arrays: Mapping[str, Array]) -> int:
    return int(arrays["x"].shape[0]) if "x" in arrays and arrays["x"].ndim else 0
