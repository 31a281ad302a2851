"""`python -m onepath.stubs image` makes this file from the declarations."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from onepath import Image, Points, Value

_Pixels = TypeVar("_Pixels")

def blend(
    image: _Pixels,
    other: Any,
    /,
    *,
    mode: Literal["mix", "over"] | None = ...,
    weight: float | None = ...,
) -> _Pixels:
    "Mix two images of one size and type."

def box_blur(
    image: _Pixels,
    /,
    *,
    size: int | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Give each pixel the mean of a square around it."

def colormap(
    image: _Pixels,
    /,
    *,
    name: Literal["gray", "magma", "turbo", "viridis"] | None = ...,
    colors: str | Sequence[str] | None = ...,
    range: float | Sequence[float] | None = ...,
    channel: int | None = ...,
) -> _Pixels:
    "Show one channel in 8-bit colours. Nodata becomes transparent."

def convert(
    image: _Pixels,
    /,
    *,
    dtype: Any = ...,
    rescale: bool | None = ...,
    channels: int | None = ...,
) -> _Pixels:
    "Change the type of the samples, or the channels."

def convolve(
    image: _Pixels,
    /,
    kernel: Any,
    *,
    normalize: bool | None = ...,
    offset: float | None = ...,
    dtype: Any = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Convolve with a kernel. Alpha stays as it is."

def crop(
    image: _Pixels,
    /,
    *,
    x: int | None = ...,
    y: int | None = ...,
    width: int | None = ...,
    height: int | None = ...,
) -> _Pixels:
    "Cut out a rectangle."

def decode(
    image: _Pixels,
    /,
) -> _Pixels:
    "Decode a JPEG on the job's path. image.read with the codec nvjpeg adds this step."

def encode(
    image: _Pixels,
    /,
) -> _Pixels:
    "Encode a JPEG on the job's path. image.write with the codec nvjpeg adds this step."

def equalize(
    image: _Pixels,
    /,
) -> _Pixels:
    "Flatten each colour's histogram."

def flip(
    image: _Pixels,
    /,
    *,
    direction: Literal["horizontal", "vertical", "both", "none"] | None = ...,
) -> _Pixels:
    "Mirror an image."

def from_memory(
    image: _Pixels,
    /,
) -> _Pixels:
    "Make a program's pixels dense, with three axes. An input step adds this step."

def gaussian_blur(
    image: _Pixels,
    /,
    sigma: float,
    *,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Blur by a Gaussian, out to four deviations."

def grayscale(
    image: _Pixels,
    /,
) -> _Pixels:
    "Mix 0.299 R + 0.587 G + 0.114 B. Alpha stays as it is."

def hillshade(
    image: _Pixels,
    /,
    *,
    azimuth: float | None = ...,
    altitude: float | None = ...,
    z_factor: float | None = ...,
    scale: float | None = ...,
    band: int | None = ...,
    margin: int | None = ...,
    allow_degrees: bool | None = ...,
) -> _Pixels:
    "Shade a terrain model, from 1 to 255, with 0 where it has no data."

def histogram(
    image: _Pixels,
    /,
    *,
    bins: int | None = ...,
    range: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Count each channel's samples, for the report. It passes the image on."

def median(
    image: _Pixels,
    /,
    *,
    size: int | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Give each sample the median of a square around it."

def morphology(
    image: _Pixels,
    /,
    operation: Literal["erode", "dilate", "open", "close"],
    *,
    size: int | None = ...,
    shape: Literal["square", "disk", "cross"] | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Take the least or the greatest sample of a window."

def normalize(
    image: _Pixels,
    /,
    *,
    range: float | Sequence[float] | None = ...,
    mean: float | Sequence[float] | None = ...,
    std: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Stretch the colours from black to white, or standardize them."

def pad(
    image: _Pixels,
    /,
    *,
    size: int | None = ...,
    left: int | None = ...,
    right: int | None = ...,
    top: int | None = ...,
    bottom: int | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Add a border."

def pixelate(
    image: _Pixels,
    /,
    *,
    size: int | None = ...,
) -> _Pixels:
    "Give each square block its mean."

def read(
    path: str | os.PathLike[str],
    *,
    max_pixels: int | None = ...,
    alpha: bool | None = ...,
    codec: Literal["host", "nvjpeg"] | None = ...,
) -> Image:
    "Read a JPEG, PNG, TIFF, WebP, PNM or .npy file, upright and with its metadata."

def resize(
    image: _Pixels,
    /,
    *,
    width: int | None = ...,
    height: int | None = ...,
    scale: float | None = ...,
    fit: bool | None = ...,
    interpolation: Literal["nearest", "area", "linear", "cubic", "lanczos"] | None = ...,
) -> _Pixels:
    "Scale an image, with no aliasing."

def rotate(
    image: _Pixels,
    /,
    angle: float,
    *,
    expand: bool | None = ...,
    interpolation: Literal["nearest", "linear", "cubic"] | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Turn an image about its centre."

def sample(
    *,
    size: int | None = ...,
    height: int | None = ...,
    seed: int | None = ...,
) -> Image:
    "Make up an 8-bit RGB photograph."

def sobel(
    image: _Pixels,
    /,
    *,
    direction: Literal["magnitude", "x", "y"] | None = ...,
    dtype: Any = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Find edges by Sobel's gradient. Alpha stays as it is."

def threshold(
    image: _Pixels,
    /,
    *,
    value: float | None = ...,
    invert: bool | None = ...,
) -> _Pixels:
    "Make each colour sample white if it is above a value, or else 0."

def warp_affine(
    image: _Pixels,
    /,
    matrix: Any,
    *,
    inverse: bool | None = ...,
    width: int | None = ...,
    height: int | None = ...,
    interpolation: Literal["nearest", "linear", "cubic"] | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Move, turn, scale or shear by a matrix."

def warp_perspective(
    image: _Pixels,
    /,
    matrix: Any,
    *,
    inverse: bool | None = ...,
    width: int | None = ...,
    height: int | None = ...,
    interpolation: Literal["nearest", "linear", "cubic"] | None = ...,
    border: Literal["constant", "edge", "mirror", "symmetric", "wrap"] | None = ...,
    fill: float | Sequence[float] | None = ...,
) -> _Pixels:
    "Apply a homography."

def write(
    image: Any,
    /,
    path: str | os.PathLike[str],
    *,
    quality: int | None = ...,
    subsampling: Literal["4:2:0", "4:2:2", "4:4:4"] | None = ...,
    progressive: bool | None = ...,
    lossless: bool | None = ...,
    compression: Literal["deflate", "zstd", "lzw", "packbits", "none"] | None = ...,
    level: int | None = ...,
    strip_metadata: bool | None = ...,
    codec: Literal["host", "nvjpeg"] | None = ...,
    overwrite: bool | None = ...,
) -> list[Path]:
    "Write a PNG, JPEG, TIFF, WebP, PNM or .npy file, as the extension says."
