"""Every image operator with every border, and pictures of every type and kind of channels."""

import numpy as np

from chains import random_picture, step

BORDERS = "constant", "edge", "mirror", "symmetric", "wrap"
TYPES = "uint8", "uint16", "int16", "float32"
SHEAR = [[0.9, 0.3, -4.2], [-0.2, 1.2, 3.1]]
TILT = [[1.1, 0.1, -3], [0.05, 0.9, 2], [0.002, -0.001, 1]]
COLOURS = ["#102030", "#ff8000", "#00ffc8"]

STEPS = [
    *(
        one | {"border": border}
        for border in BORDERS
        for one in (
            step("rotate", angle=30),
            step("rotate", angle=-100, expand=True, interpolation="cubic"),
            step("warp_affine", matrix=SHEAR, interpolation="nearest"),
            step("warp_perspective", matrix=TILT),
            step("pad", size=3, left=70, top=0),
            step("box_blur"),
            step("gaussian_blur", sigma=2),
            step("convolve", kernel=[[1, 0, -2, 4], [3, 1, 0.5, 2]], normalize=True),
            step("sobel"),
            step("median"),
            step("morphology", operation="open", size=5, shape="disk"),
        )
    ),
    *(step("rotate", angle=angle, expand=True) for angle in (0, 45, 90, 180, -90, 450)),
    step("rotate", angle=12, fill=1),
    step("rotate", angle=77, interpolation="nearest", fill=1),
    step(
        "warp_affine",
        matrix=[2.613, 0.4, -9.0007, -0.3, 3.107, 2.0003],
        inverse=True,
        width=75,
        height=20,
    ),
    *(
        step("warp_affine", matrix=[-0.3, step_size, 2.0007, step_size, 0.1, -7.0003], inverse=True)
        for step_size in (1.713, 6.107)
    ),
    step("warp_perspective", matrix=TILT, inverse=True, interpolation="cubic", width=40),
    *(
        step("resize", interpolation=interpolation, **size)
        for interpolation in ("nearest", "area", "linear", "cubic", "lanczos")
        for size in ({"scale": 0.37}, {"width": 331, "height": 29})
    ),
    step("resize", height=3),
    step("resize", width=1, height=2, interpolation="cubic"),
    step("resize", scale=1),
    step("resize", width=20, height=20, fit=True),
    step("crop", width=1, height=1),
    *(
        step("flip", direction=direction)
        for direction in ("horizontal", "vertical", "both", "none")
    ),
    *(step("box_blur", size=size) for size in (1, 2, 6, 9, 31)),
    step("box_blur", size=3, border="constant", fill=1),
    *(step("gaussian_blur", sigma=sigma) for sigma in (0, 0.6, 1.3, 4, 12, 81)),
    step("convolve", kernel=[-1, 1], offset=100),
    step("convolve", kernel=[[1], [-2], [1]], dtype="float32"),
    *(step("sobel", direction=direction, dtype="float32") for direction in "xy"),
    *(step("median", size=size) for size in (1, 5)),
    step("morphology", operation="erode"),
    step("morphology", operation="dilate", size=7, shape="cross"),
    step("morphology", operation="close"),
    *(step("pixelate", size=size) for size in (1, 2, 7)),
    step("grayscale"),
    *(step("convert", dtype=dtype) for dtype in TYPES),
    step("convert", dtype="float32", rescale=False),
    *(step("convert", channels=channels) for channels in (1, 2, 3, 4)),
    step("normalize", range=[0.25, 200]),
    step("normalize", mean=0.4, std=0.25),
    step("threshold"),
    step("threshold", value=0.75, invert=True),
    step("colormap", colors=COLOURS, range=[0.125, 200]),
]
# These look at all pixels before they give one.
WHOLE_STEPS = [step("normalize"), step("equalize"), step("colormap", colors=COLOURS)]
BLENDS = [
    [step("flip", id=name), step("blend", inputs=["source", name], **how)]
    for name, how in {"a": {}, "b": {"mode": "over"}, "c": {"mode": "over", "weight": 0.3}}.items()
]
TILED_CHAINS = [[one] for one in STEPS] + BLENDS
CHAINS = TILED_CHAINS + [[one] for one in WHOLE_STEPS]

PICTURES = {
    f"{dtype}-{channels}{'-alpha' * alpha}": random_picture(
        37, 45 + channels, channels, dtype, alpha
    )
    for dtype in TYPES
    for channels, alpha in ((1, False), (2, True), (3, False), (4, True), (4, False), (5, False))
    if dtype != "int16" or channels <= 2
} | {
    "uint8-nodata": random_picture(41, 36, 3, nodata=0),
    "int16-nodata": random_picture(41, 36, 1, "int16", nodata=-9999),
    "float32-nodata": random_picture(41, 36, 1, "float32", nodata=-9999),
    "float32-nan": random_picture(41, 36, 3, "float32", nodata=np.nan),
    "dot": random_picture(1, 1, 3),
    "row": random_picture(1, 70, 1),
    "column": random_picture(70, 1, 3, "float32"),
    "many-pieces": random_picture(150, 403, 3),
    "wide-grey": random_picture(20, 1204, 1),
}


def name_of(chain):
    params = (f"{key}={value}" for key, value in chain[-1].items() if key != "op")
    return "-".join([chain[-1]["op"].removeprefix("image."), *params]).replace(" ", "")[:70]
