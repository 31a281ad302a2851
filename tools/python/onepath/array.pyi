"""`python -m onepath.stubs array` makes this file from the declarations."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from onepath import Image, Points, Value

_Pixels = TypeVar("_Pixels")

def argsort(
    array: Any,
    /,
    *,
    axis: int | None = ...,
    descending: bool | None = ...,
) -> Any:
    "Give the places that would sort along an axis. Ties keep their order."

def cast(
    array: Any,
    /,
    *,
    dtype: Any = ...,
) -> Any:
    "Convert the elements as NumPy's astype does. A sparse matrix becomes dense."

def cholesky(
    array: Any,
    /,
    *,
    upper: bool | None = ...,
) -> Any:
    "Factor positive definite matrices as L L^H, from their lower triangles."

def concat(
    *arrays: Any,
    axis: int | None = ...,
    stack: bool | None = ...,
    **named_inputs: Any,
) -> Any:
    "Join arrays along an axis."

def cumsum(
    array: Any,
    /,
    *,
    axis: int | None = ...,
) -> Any:
    "Add up the elements so far, along an axis."

class _EighOutputs(NamedTuple):
    values: Any
    vectors: Any

def eigh(
    array: Any,
    /,
    *,
    vectors: bool | None = ...,
) -> _EighOutputs:
    "Find the eigenvalues, in ascending order, and the eigenvectors, as columns, of symmetric or Hermitian matrices, from their lower triangles."

def fft(
    array: Any,
    /,
    *,
    axes: int | Sequence[int] | None = ...,
    real: bool | None = ...,
    inverse: bool | None = ...,
    norm: Literal["backward", "ortho", "forward"] | None = ...,
    size: int | Sequence[int] | None = ...,
) -> Any:
    "Take the discrete Fourier transform, as numpy.fft does."

def from_image(
    image: Any,
    /,
) -> Any:
    "Take an image's pixels as (height, width, channels), or (height, width) for one channel."

def from_points(
    points: Any,
    /,
    *,
    columns: str | Sequence[str] | None = ...,
    raw: bool | None = ...,
    where: str | None = ...,
) -> Any:
    "Take columns of a point cloud."

def lstsq(
    a: Any,
    b: Any,
    /,
    *,
    rcond: float | None = ...,
) -> Any:
    "Find the shortest x for which a x is nearest to b."

def matmul(
    a: Any,
    b: Any,
    /,
    *,
    transpose_a: bool | None = ...,
    transpose_b: bool | None = ...,
    tf32: bool | None = ...,
) -> Any:
    "Multiply matrices, vectors or stacks, as NumPy's @ does. Either may be sparse."

def norm(
    array: Any,
    /,
    *,
    ord: Any = ...,
    axis: int | Sequence[int] | None = ...,
    keepdims: bool | None = ...,
) -> Any:
    "Take a vector's or a matrix's norm, as numpy.linalg.norm does."

def random(
    shape: int | Sequence[int],
    *,
    distribution: Literal["uniform", "normal", "integers"] | None = ...,
    dtype: Any = ...,
    low: float | None = ...,
    high: float | None = ...,
    mean: float | None = ...,
    std: float | None = ...,
    seed: int | None = ...,
) -> Any:
    "Make an array of random numbers, the same on every path."

def read(
    path: str | os.PathLike[str],
    *,
    key: str | Sequence[str] | None = ...,
    dtype: Any = ...,
    dense: bool | None = ...,
    delimiter: str | None = ...,
    decimal: Literal["point", "comma", ".", ","] | None = ...,
    header: bool | None = ...,
    skip_rows: int | None = ...,
    max_rows: int | None = ...,
    columns: str | Sequence[str] | None = ...,
    column_indices: int | Sequence[int] | None = ...,
) -> Any:
    "Read a .npy, .npz, Matrix Market or CSV file, dense or sparse."

def reduce(
    array: Any,
    /,
    *,
    operation: Literal["sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all", "count_nonzero"] | None = ...,
    axis: int | Sequence[int] | None = ...,
    keepdims: bool | None = ...,
    ddof: float | None = ...,
) -> Any:
    "Total the elements along some axes."

def reshape(
    array: Any,
    /,
    shape: int | Sequence[int],
) -> Any:
    "Give the elements another shape, in row-major order. It copies only if the strides make it."

def select(
    array: Any,
    /,
    key: str,
) -> Any:
    "Take a member of an archive, a field of records, or a named column."

def slice(
    array: Any,
    /,
    index: str,
) -> Any:
    "Take a part, without a copy."

def solve(
    a: Any,
    b: Any,
    /,
    *,
    method: Literal["auto", "lu", "cg"] | None = ...,
    tolerance: float | None = ...,
    max_iterations: int | None = ...,
) -> Any:
    "Solve a x = b, for a square matrix or a stack of them."

def sort(
    array: Any,
    /,
    *,
    axis: int | None = ...,
    descending: bool | None = ...,
) -> Any:
    "Sort along an axis, with NaN last."

class _SvdOutputs(NamedTuple):
    s: Any
    u: Any
    vh: Any

def svd(
    array: Any,
    /,
    *,
    vectors: bool | None = ...,
    full_matrices: bool | None = ...,
) -> _SvdOutputs:
    "Decompose matrices as u diag(s) vh, with the singular values descending."

def to_image(
    array: Any,
    like: Any = ...,
    /,
    *,
    dtype: Any = ...,
) -> Image:
    "Take an array as an image. A second input lends its alpha, nodata and georeference."

def to_points(
    array: Any,
    points: Any,
    /,
    *,
    columns: str | Sequence[str] | None = ...,
    raw: bool | None = ...,
) -> Points:
    "Add an array's columns to a point cloud. One that exists keeps its type and its scale."

def transpose(
    array: Any,
    /,
    *,
    axes: int | Sequence[int] | None = ...,
) -> Any:
    "Reorder the axes, without a copy."

def write(
    *arrays: Any,
    path: str | os.PathLike[str],
    key: str | None = ...,
    compress: bool | None = ...,
    delimiter: str | None = ...,
    decimal: Literal["point", "comma", ".", ","] | None = ...,
    header: bool | None = ...,
    columns: str | Sequence[str] | None = ...,
    overwrite: bool | None = ...,
    **named_inputs: Any,
) -> list[Path]:
    "Write a .npy, .npz, Matrix Market or CSV file, as the extension says."
