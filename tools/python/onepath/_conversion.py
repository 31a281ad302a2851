"""Between Python's objects and the engine's values."""

import importlib
import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from onepath import _native
from onepath._arrays import Array, Exchange, as_array
from onepath._errors import UsageError
from onepath._values import AsMade, Image, Points, Value

_AXES = ("x", "y", "z")
_CRS = ("crs", "epsg", "vertical_epsg", "unit_epsg", "wkt", "degrees")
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
        as_made, hidden = given._as_made, given._hidden
        has_same_rows = given.kind != "points" or _rows_in(arrays) == as_made.rows
        value = hidden.hidden_part(has_same_rows) if hidden else _native.Value(given.kind)
        if "sparse" in given.attributes and {"indptr", "indices", "values"} <= arrays.keys():
            layout, shape = given.attributes["sparse"], given.attributes.get("shape", ())
            _check_sparse(layout, shape, arrays["indptr"], arrays["indices"], arrays["values"])
        for name, array in arrays.items():
            self.give(value, name, array)
            own = given.array_attributes.get(name, {})
            dtype, attributes = as_made.scaled.get(name, ("", None))
            if own == attributes and dtype != str(array.dtype):  # it is another column now
                own = {key: item for key, item in own.items() if key not in ("scale", "offset")}
            value.set_attributes(name, own)
        value.set_attributes(None, _with_one_crs(given.attributes, as_made.crs))
        if given.kind == "image":
            self._note_image(0)
        return value

    def _from_sparse(self, matrix: Any, value: _native.Value) -> _native.Value:
        if matrix.ndim == 2 and matrix.format not in ("csr", "csc"):
            matrix = matrix.tocsr()
        if matrix.ndim != 2:
            raise UsageError("a sparse array must have two axes")
        _check_sparse(matrix.format, matrix.shape, matrix.indptr, matrix.indices, matrix.data)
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
        made._hidden = value.hidden_part(True)
        scaled = {
            name: (str(made[name].dtype), dict(own))
            for name, own in made.array_attributes.items()
            if "scale" in own or "offset" in own
        }
        made._as_made = AsMade(_rows_in(made), _crs_in(made.attributes), scaled)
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


def _check_sparse(layout: str, shape: Any, starts: Array, indices: Array, values: Array) -> None:
    if len(shape) != 2 or layout not in ("csr", "csc"):
        raise UsageError("a sparse array must be 'csr' or 'csc', with a shape of two axes")
    lines, places = shape if layout == "csr" else shape[::-1]
    count = len(indices)
    if max(lines, places, count) >= 2**31:
        raise UsageError("a sparse matrix is limited to 2^31 rows, columns and values")
    is_sound = len(starts) == lines + 1 and starts[0] == 0 and (starts[1:] >= starts[:-1]).all()
    is_sound = is_sound and starts[-1] == count == len(values)
    if not is_sound or (count and not 0 <= indices.min() <= indices.max() < places):
        raise UsageError("the sparse matrix has indices that are out of range")


def _crs_in(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: attributes[name] for name in _CRS if name in attributes}


def _with_one_crs(attributes: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """What the program has said of the CRS replaces all that the file said."""
    now = _crs_in(attributes)
    if now == before:
        return attributes
    said = {name: item for name, item in now.items() if before.get(name) != item}
    if not said.keys() & {"crs", "epsg", "wkt"}:
        said = now
    if "crs" in said and not said.keys() & {"epsg", "wkt"} and said["crs"] != before.get("crs"):
        code = re.fullmatch(r"EPSG:(\d+)", str(said["crs"]), re.IGNORECASE)
        if not code:
            raise UsageError("'crs' is only a name; give 'epsg' or 'wkt' too")
        said["epsg"] = int(code[1])
    others = {name: item for name, item in attributes.items() if name not in _CRS}
    return others | said | {"@crs_changed": True}


def _rows_in(arrays: Mapping[str, Array]) -> int:
    return int(arrays["x"].shape[0]) if "x" in arrays and arrays["x"].ndim else 0
