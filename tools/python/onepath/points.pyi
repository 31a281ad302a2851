"""`python -m onepath.stubs points` makes this file from the declarations."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from onepath import Image, Points, Value

_Pixels = TypeVar("_Pixels")

def colorize(
    points: Any,
    image: Any,
    /,
    *,
    bands: str | Sequence[str] | None = ...,
    ignore_crs: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Give each point the colour of the orthophoto's pixel under it."

def crop(
    points: Any,
    /,
    *,
    box: float | Sequence[float] | None = ...,
    polygon: Any = ...,
    outside: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Keep the points in a box or a polygon, boundary included."

def decimate(
    points: Any,
    /,
    *,
    step: float | None = ...,
    offset: int | None = ...,
    limit: int | None = ...,
    where: str | None = ...,
) -> Points:
    "Keep every nth point."

def features(
    points: Any,
    /,
    *,
    k: int | Sequence[int] | None = ...,
    radius: float | None = ...,
    features: Literal["normal_x", "normal_y", "normal_z", "eigenvalue_1", "eigenvalue_2", "eigenvalue_3", "curvature", "linearity", "planarity", "sphericity", "verticality", "anisotropy", "omnivariance", "eigenentropy", "eigenvalue_sum", "neighbor_count", "neighbor_distance"] | Sequence[Literal["normal_x", "normal_y", "normal_z", "eigenvalue_1", "eigenvalue_2", "eigenvalue_3", "curvature", "linearity", "planarity", "sphericity", "verticality", "anisotropy", "omnivariance", "eigenentropy", "eigenvalue_sum", "neighbor_count", "neighbor_distance"]] | None = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Add normals and shape features, from each point's exact neighbourhood."

def filter(
    points: Any,
    /,
    where: str,
) -> Points:
    "Keep the points that meet a condition."

def from_memory(
    points: Any,
    /,
) -> Points:
    "Put a program's x, y and z on a grid. An input step adds this step."

def ground(
    points: Any,
    /,
    *,
    cell: float | None = ...,
    slope: float | None = ...,
    window: float | None = ...,
    threshold: float | None = ...,
    scalar: float | None = ...,
    cut: float | None = ...,
    returns: Literal["first", "intermediate", "last", "only"] | Sequence[Literal["first", "intermediate", "last", "only"]] | None = ...,
    ground_class: int | None = ...,
    other_class: int | None = ...,
    only_ground: bool | None = ...,
    origin: Any = ...,
    max_cells: int | None = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Classify the ground with the simple morphological filter (SMRF)."

def height_above_ground(
    points: Any,
    /,
    *,
    count: int | None = ...,
    max_distance: float | None = ...,
    allow_extrapolation: bool | None = ...,
    class_: int | None = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Add each point's height above the ground points that are nearest in x and y."

def merge(
    *points: Any,
    **named_inputs: Any,
) -> Points:
    "Join clouds, in order, with all of their columns."

def outliers(
    points: Any,
    /,
    *,
    method: Literal["statistical", "radius"] | None = ...,
    mean_k: int | None = ...,
    multiplier: float | None = ...,
    radius: float | None = ...,
    min_k: int | None = ...,
    class_: int | None = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Classify the points that lie apart from the others as noise."

def patches(
    points: Any,
    /,
    path: str | os.PathLike[str],
    *,
    count: int | None = ...,
    size: int | None = ...,
    length: float | None = ...,
    columns: str | Sequence[str] | None = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
    overwrite: bool | None = ...,
) -> list[Path]:
    "Write random patches with equally many points, as NumPy arrays."

class _RasterizeOutputs(NamedTuple):
    raster: Image
    padded: Image

def rasterize(
    points: Any,
    /,
    resolution: float,
    *,
    column: str | None = ...,
    statistic: Literal["min", "max", "mean", "idw", "count", "stdev"] | Sequence[Literal["min", "max", "mean", "idw", "count", "stdev"]] | None = ...,
    radius: float | None = ...,
    binmode: bool | None = ...,
    power: float | None = ...,
    window_size: int | None = ...,
    fill: bool | None = ...,
    nodata: float | None = ...,
    dtype: Any = ...,
    margin: int | None = ...,
    tile_size: float | None = ...,
    origin: Any = ...,
    max_cells: int | None = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
) -> _RasterizeOutputs:
    "Make a georeferenced raster of a column, with one band for each statistic."

def read(
    path: str | os.PathLike[str],
    *,
    buffer: float | None = ...,
    neighbors: str | Sequence[str] | None = ...,
    neighbor_memory: int | None = ...,
    allow_degrees: bool | None = ...,
    crs: str | None = ...,
    source_crs: str | None = ...,
    columns: str | Sequence[str] | None = ...,
    delimiter: str | None = ...,
    decimal: Literal["point", "comma", ".", ","] | None = ...,
    header: bool | None = ...,
    skip_rows: int | None = ...,
    where: str | None = ...,
) -> Points:
    "Read a LAS, LAZ, COPC, PLY, text or .npy file, keeping everything in it."

def rejoin(
    whole: Any,
    selection: Any,
    result: Any,
    /,
) -> Points:
    "Put the points that a step's 'where' selected back among the others."

def render(
    points: Any,
    /,
    path: str | os.PathLike[str],
    *,
    color: str | None = ...,
    size: int | None = ...,
    range: float | Sequence[float] | None = ...,
    where: str | None = ...,
    overwrite: bool | None = ...,
) -> list[Path]:
    "Write a PNG of the cloud from above: each pixel shows its highest point."

def sample(
    *,
    size: int | None = ...,
    seed: int | None = ...,
    where: str | None = ...,
) -> Points:
    "Make a synthetic airborne survey of hills, houses and trees."

def select(
    points: Any,
    /,
    *,
    keep: str | Sequence[str] | None = ...,
    drop: str | Sequence[str] | None = ...,
    rename: Any = ...,
) -> Points:
    "Keep, drop and rename columns."

def split(
    points: Any,
    /,
    *,
    length: float | None = ...,
    origin: Any = ...,
    column: str | None = ...,
    allow_degrees: bool | None = ...,
) -> Points:
    "Divide a cloud into parts, for a writer with {part} in its path."

def stats(
    points: Any,
    /,
    *,
    columns: str | Sequence[str] | None = ...,
    counts: str | Sequence[str] | None = ...,
    where: str | None = ...,
) -> Points:
    "Report the range, mean and spread of columns, and pass the cloud on."

def to_memory(
    points: Any,
    /,
) -> Points:
    "Give a program x, y and z as numbers. An output step adds this step."

def transform(
    points: Any,
    /,
    *,
    scale: float | Sequence[float] | None = ...,
    rotate: float | None = ...,
    translate: float | Sequence[float] | None = ...,
    center: float | Sequence[float] | None = ...,
    matrix: float | Sequence[float] | None = ...,
    where: str | None = ...,
) -> Points:
    "Scale, rotate and move a cloud, with its normals."

def voxel(
    points: Any,
    /,
    *,
    cell: float | None = ...,
    mode: Literal["first", "center", "nearest_center", "nearest_centroid"] | None = ...,
    origin: Any = ...,
    allow_degrees: bool | None = ...,
    where: str | None = ...,
) -> Points:
    "Keep one point in each cube of a grid."

def write(
    points: Any,
    /,
    path: str | os.PathLike[str],
    *,
    columns: str | Sequence[str] | None = ...,
    crs: str | None = ...,
    source_crs: str | None = ...,
    scale: float | Sequence[float] | None = ...,
    offset: float | Sequence[float] | None = ...,
    point_format: int | None = ...,
    version: Literal["1.0", "1.1", "1.2", "1.3", "1.4"] | None = ...,
    ascii: bool | None = ...,
    precision: int | None = ...,
    delimiter: str | None = ...,
    header: bool | None = ...,
    where: str | None = ...,
    overwrite: bool | None = ...,
) -> list[Path]:
    "Write a LAS, LAZ, COPC, PLY, text or .npy file. In the first three, new columns become extra bytes."
