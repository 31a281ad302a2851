"""What each image operator must give, in float64, by SciPy, Pillow and NumPy.

An oracle takes the picture and the step's parameters. It does not round, and gives NaN for nodata.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

MODES = {
    "constant": "grid-constant",
    "edge": "nearest",
    "mirror": "mirror",
    "symmetric": "reflect",
    "wrap": "grid-wrap",
}
PAD_MODES = {"edge": "edge", "mirror": "reflect", "symmetric": "symmetric", "wrap": "wrap"}


def white_of(dtype):
    return 1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max


def values_of(picture):
    return np.where(picture.pixels == picture.nodata, np.nan, picture.pixels.astype(float))


def fills_of(picture, fill):
    usual = 0 if picture.nodata is None else np.nan
    return np.resize(usual if fill is None else np.array(fill, float), picture.pixels.shape[2])


def by_channel(function, values, fills):
    return np.dstack([function(values[..., c], fill) for c, fill in enumerate(fills)])


def weighted(picture, function, fill=None, resampling=True):
    """`function(plane, fill)` is linear. Clear and missing samples get no weight in it."""
    values, fills = values_of(picture), fills_of(picture, fill)
    if picture.alpha and resampling:
        sums = by_channel(function, values * values[..., -1:], fills * fills[-1])
        alpha = function(values[..., -1], fills[-1])[..., None]
        with np.errstate(all="ignore"):
            colours = np.where(alpha > 0, sums / alpha, 0)[..., :-1]
        # Where next to nothing is seen, float32 has too few digits for the colour.
        is_faint = (np.abs(alpha) < white_of(picture.pixels.dtype) / 50) & (alpha != 0)
        return np.ma.dstack(
            [np.ma.masked_array(colours, np.broadcast_to(is_faint, colours.shape)), alpha]
        )
    if picture.nodata is None:
        return by_channel(function, values, fills)
    sums = by_channel(function, np.nan_to_num(values), np.nan_to_num(fills))
    weights = by_channel(function, 1.0 - np.isnan(values), 1.0 - np.isnan(fills))
    with np.errstate(all="ignore"):
        result = np.where(weights < 0.5 if resampling else np.isnan(values), np.nan, sums / weights)
    return np.ma.masked_array(result, resampling & (np.abs(weights - 0.5) < 1e-4))


def cubic_at(plane, rows, columns, mode, fill):
    def kernel(x):
        x = np.abs(x)
        return np.where(x < 1, 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2)

    total = 0
    for y in np.floor(rows) + np.arange(-1, 3)[:, None, None]:
        for x in np.floor(columns) + np.arange(-1, 3)[:, None, None]:
            taps = ndimage.map_coordinates(plane, [y, x], order=0, mode=mode, cval=fill)
            total = total + kernel(rows - y) * kernel(columns - x) * taps
    return total


def warp_perspective(
    picture, matrix, inverse=False, width=None, height=None, interpolation="linear", **beyond
):
    y, x = np.mgrid[: height or picture.pixels.shape[0], : width or picture.pixels.shape[1]]
    matrix = np.reshape(matrix, (3, 3))
    u, v, w = np.tensordot(matrix if inverse else np.linalg.inv(matrix), [x, y, 0 * x + 1], 1)
    places, mode = np.array([v / w, u / w]), MODES[beyond.get("border", "constant")]

    def sample(plane, fill):
        if interpolation == "cubic":
            return cubic_at(plane, *places, mode, fill)
        order = int(interpolation == "linear")
        return ndimage.map_coordinates(plane, places, order=order, mode=mode, cval=fill)

    if interpolation != "nearest":
        return weighted(picture, sample, beyond.get("fill"))
    result = by_channel(sample, values_of(picture), fills_of(picture, beyond.get("fill")))
    is_tie = (np.abs(places % 1 - 0.5) < 1e-6).any(axis=0)
    return np.ma.masked_array(result, np.broadcast_to(is_tie[..., None], result.shape))


def warp_affine(picture, matrix, **others):
    return warp_perspective(picture, [*np.ravel(matrix), 0, 0, 1], **others)


def rotate(picture, angle, expand=False, interpolation="linear", border="constant", fill=None):
    if angle % 90 == 0 and expand:
        return np.rot90(values_of(picture), angle // 90)

    def turn(plane, beyond):
        return ndimage.rotate(
            plane, angle, reshape=expand, order=1, mode=MODES[border], cval=beyond
        )

    if interpolation == "linear":
        return weighted(picture, turn, fill)
    height, width = turn(picture.pixels[..., 0], 0).shape
    c, s = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turning = np.array([[c, -s], [s, c]])
    centre = (np.array(picture.pixels.shape[1::-1]) - 1) / 2
    matrix = np.c_[turning, centre - turning @ [(width - 1) / 2, (height - 1) / 2]]
    others = {"interpolation": interpolation, "border": border, "fill": fill}
    return warp_affine(picture, matrix, inverse=True, width=width, height=height, **others)


def resize(picture, width=None, height=None, scale=None, fit=False, interpolation="linear"):
    rows, columns = picture.pixels.shape[:2]
    scale = scale or min((width or np.inf) / columns, (height or np.inf) / rows)
    if fit:
        width, height, scale = None, None, min(scale, 1)
    size = width or max(int(columns * scale + 0.5), 1), height or max(int(rows * scale + 0.5), 1)
    if interpolation == "nearest" or size == (columns, rows):
        x, y = (
            (2 * np.arange(n) + 1) * m // (2 * n) for n, m in ((size[0], columns), (size[1], rows))
        )
        return values_of(picture)[y][:, x]
    name = {"linear": "BILINEAR", "cubic": "BICUBIC", "lanczos": "LANCZOS", "area": "BOX"}

    def scaled(plane, _):
        image = Image.fromarray(plane.astype("float32"))
        return np.asarray(image.resize(size, Image.Resampling[name[interpolation]]), float)

    return weighted(picture, scaled)


def crop(picture, width, height, x=None, y=None):
    x = (picture.pixels.shape[1] - width) // 2 if x is None else x
    y = (picture.pixels.shape[0] - height) // 2 if y is None else y
    return values_of(picture)[y : y + height, x : x + width]


def pad(picture, size=0, border="constant", fill=None, **sides):
    widths = np.reshape(
        [sides.get(side, size) for side in ("top", "bottom", "left", "right")], (2, 2)
    )

    def padded(plane, beyond):
        if border == "constant":
            return np.pad(plane, widths, constant_values=beyond)
        return np.pad(plane, widths, PAD_MODES[border])

    return by_channel(padded, values_of(picture), fills_of(picture, fill))


def flip(picture, direction="horizontal"):
    axes = {"horizontal": 1, "vertical": 0, "both": (0, 1), "none": ()}
    return np.flip(values_of(picture), axes[direction])


def box_blur(picture, size=5, border="mirror", fill=None):
    def blur(plane, beyond):
        return ndimage.uniform_filter(plane, size, mode=MODES[border], cval=beyond)

    return weighted(picture, blur, fill, resampling=False)


def gaussian_blur(picture, sigma, border="mirror", fill=None):
    def blur(plane, beyond):
        return ndimage.gaussian_filter(plane, sigma, mode=MODES[border], cval=beyond)

    return weighted(picture, blur, fill, resampling=False)


def with_own_alpha(picture, result, dtype=None):
    if picture.alpha:
        factor = white_of(dtype or picture.pixels.dtype) / white_of(picture.pixels.dtype)
        result[..., -1] = picture.pixels[..., -1] * factor
    return result


def convolve(picture, kernel, normalize=False, offset=0, dtype=None, border="mirror", fill=None):
    kernel = np.atleast_2d(kernel) / (np.sum(kernel) if normalize else 1)

    def filtered(plane, beyond):
        return ndimage.convolve(plane, kernel, mode=MODES[border], cval=beyond) + offset

    result = by_channel(filtered, values_of(picture), fills_of(picture, fill))
    return with_own_alpha(picture, result, dtype)


def sobel(picture, direction="magnitude", dtype=None, border="mirror"):
    def gradient(plane, beyond):
        weights = np.outer([1, 2, 1], [-1, 0, 1])
        x, y = (
            ndimage.correlate(plane, turned, mode=MODES[border], cval=beyond)
            for turned in (weights, weights.T)
        )
        return {"x": x, "y": y, "magnitude": np.hypot(x, y)}[direction] + 0 * plane

    result = by_channel(gradient, values_of(picture), fills_of(picture, None))
    return with_own_alpha(picture, result, dtype)


def ranked(picture, values, footprint, border, share):
    """The sample that this share of the window's others lie below."""

    def select(plane, beyond):
        if picture.nodata is None:
            rank = int(share * (footprint.sum() - 1))
            return ndimage.rank_filter(
                plane, rank, footprint=footprint, mode=MODES[border], cval=beyond
            )
        how = {"mode": PAD_MODES[border]} if border in PAD_MODES else {"constant_values": beyond}
        padded = np.pad(plane, len(footprint) // 2, **how)
        windows = np.lib.stride_tricks.sliding_window_view(padded, footprint.shape)[..., footprint]
        ranks = np.ceil(share * ((~np.isnan(windows)).sum(axis=2, keepdims=True) - 1)).astype(int)
        return np.take_along_axis(np.sort(windows), ranks, 2)[..., 0] + 0 * plane

    return by_channel(select, values, fills_of(picture, None))


def median(picture, size=3, border="mirror"):
    return ranked(picture, values_of(picture), np.ones((size, size), bool), border, 0.5)


def morphology(picture, operation, size=3, shape="square", border="mirror"):
    y, x = np.mgrid[:size, :size] - size // 2
    footprint = {"square": x == x, "disk": x**2 + y**2 <= (size // 2) ** 2, "cross": x * y == 0}
    values = values_of(picture)
    for share in {"erode": [0], "dilate": [1], "open": [0, 1], "close": [1, 0]}[operation]:
        values = ranked(picture, values, footprint[shape], border, share)
    return values


def pixelate(picture, size=8):
    values = values_of(picture)
    height, width, channels = values.shape
    padded = np.pad(
        values, [(0, -height % size), (0, -width % size), (0, 0)], constant_values=np.nan
    )
    blocks = padded.reshape(len(padded) // size, size, -1, size, channels)
    means = np.ma.masked_invalid(blocks).mean(axis=(1, 3)).filled(np.nan)
    return means.repeat(size, 0).repeat(size, 1)[:height, :width]


def convert(picture, dtype=None, rescale=True, channels=None):
    values, white = values_of(picture), white_of(picture.pixels.dtype)
    colours = values[..., : picture.colours]
    alpha = values[..., -1:] if picture.alpha else np.full_like(values[..., :1], white)
    alpha[np.isnan(colours).all(axis=2)] = 0
    if channels in (1, 2) and picture.colours > 1:
        colours = colours[..., :3] @ [[0.299], [0.587], [0.114]]
    elif channels in (3, 4):
        colours = np.dstack([colours] * 3)[..., :3]
    factor = white_of(dtype or picture.pixels.dtype) / white
    has_alpha = channels % 2 == 0 if channels else picture.alpha
    return np.dstack([colours * (factor if rescale else 1), *[alpha * factor] * has_alpha])


def grayscale(picture):
    return convert(picture, channels=1 + picture.alpha)


def scaled_within(values, limits):
    low, high = limits or (np.nanmin(values), np.nanmax(values))
    return np.clip((values - low) / ((high - low) or 1), 0, 1)


def normalize(picture, range=None, mean=None, std=None):
    values, white = values_of(picture), white_of(picture.pixels.dtype)
    if mean is not None:
        return with_own_alpha(picture, (values / white - mean) / std, "float32")
    values[..., : picture.colours] = scaled_within(values[..., : picture.colours], range) * white
    return values


def threshold(picture, value=None, invert=False):
    values, white = values_of(picture), white_of(picture.pixels.dtype)
    is_above = values > (white / 2 if value is None else value)
    return with_own_alpha(picture, (is_above != invert) * float(white) + 0 * values)


def equalize(picture):
    """By ranks. Floats that share one of 65,536 bins are ranked together."""
    values, white = values_of(picture), white_of(picture.pixels.dtype)
    keys = values[..., : picture.colours]
    if white == 1:
        keys = np.minimum(np.floor(scaled_within(keys, None) * 65536), 65535)
    for c in range(picture.colours):
        there = ~np.isnan(keys[..., c])
        _, places, counts = np.unique(keys[there, c], return_inverse=True, return_counts=True)
        if len(counts) > 1:
            totals = np.cumsum(counts) - counts[0]
            values[there, c] = totals[places] / totals[-1] * white
    return values


def colormap(picture, colors, range=None, channel=0):
    values = values_of(picture)
    usual = (0, 255) if picture.pixels.dtype == "uint8" else None
    places = scaled_within(values[..., channel], range or usual)
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in colors])
    planes = [np.interp(places, np.linspace(0, 1, len(stops)), stop) for stop in stops.T]
    if picture.alpha:
        planes.append(values[..., -1] * 255 / white_of(picture.pixels.dtype))
    elif picture.nodata is not None:
        planes.append(255 + 0 * places)
    return np.nan_to_num(np.dstack(planes))


def blend(picture, other, mode="mix", weight=None):
    """`other` is an oracle's result."""
    weight = {"mix": 0.5, "over": 1}[mode] if weight is None else weight
    values = values_of(picture)
    if not picture.alpha:
        return values + weight * (np.where(np.isnan(other), values, other) - values)
    white = white_of(picture.pixels.dtype)
    above = other[..., -1:] * weight
    below = values[..., -1:] * (1 - (above / white if mode == "over" else weight))
    with np.errstate(all="ignore"):
        result = (values * below + other * above) / (below + above)
    result[..., -1:] = below + above
    return np.ma.masked_invalid(result)
