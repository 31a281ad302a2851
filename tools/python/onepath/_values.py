"""What operators take and give, where a plain array does not say it all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from onepath import _native
from onepath._arrays import Array


@dataclass(frozen=True)
class AsMade:
    """A value as it left an operator, by which the program's changes to it are found."""

    rows: int = 0
    crs: dict[str, Any] = field(default_factory=dict)
    scaled: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)  # type, attributes


class Value(dict[str, Array]):
    """Named arrays of some kind, with attributes. One that an operator made also carries what its
    file held besides, so that writing it loses nothing."""

    def __init__(
        self,
        kind: str,
        arrays: Mapping[str, Array] | Iterable[tuple[str, Array]] = (),
        /,
        **attributes: Any,
    ) -> None:
        super().__init__(arrays)
        self.kind = kind
        self.attributes = attributes
        self.array_attributes: dict[str, dict[str, Any]] = {}
        self.result: dict[str, Any] = {}  # what the step found, such as statistics
        self._hidden: _native.Value | None = None
        self._as_made = AsMade()

    def copy(self) -> Self:
        """It shares the arrays."""
        other = type(self).__new__(type(self))
        other.update(self)
        vars(other).update(vars(self), attributes=dict(self.attributes))
        other.array_attributes = {name: dict(own) for name, own in self.array_attributes.items()}
        return other

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_hidden": None}

    def __repr__(self) -> str:
        arrays = (f"{name}: {np.shape(array)}" for name, array in self.items())
        return f"<onepath {self.kind}: {', '.join(arrays)}>"


class Points(Value):
    """A column for each name, x, y and z among them."""

    def __init__(self, columns: Mapping[str, Array] | None = None, /, **attributes: Any) -> None:
        super().__init__("points", columns or {}, **attributes)


class Image(Value):
    """Pixels with attributes such as alpha, nodata and geotransform."""

    def __init__(self, pixels: Array = None, /, **attributes: Any) -> None:
        super().__init__("image", {} if pixels is None else {"pixels": pixels}, **attributes)

    @property
    def pixels(self) -> Array:
        return self["pixels"]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.pixels, dtype, copy=copy)
