"""The operations on which onepath is set against image libraries."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from onepath_bench.onepath import Step

ANGLE = 30
BOX = 5
SIGMA = 2
GAUSSIAN_TAPS = 17
SHRINK = 0.375
ENLARGE = 1.5


@dataclass
class ImageJob:
    label: str
    step: Step
    mean_difference: float = 0.5  # that a peer's pixels may have


JOBS = {
    "rotate": ImageJob(f"rotate by {ANGLE} degrees", {"op": "image.rotate", "angle": ANGLE}),
    # OpenCV and NPP shrink without aliasing only by areas, which is a narrower filter.
    "shrink": ImageJob(f"resize by {SHRINK}", {"op": "image.resize", "scale": SHRINK}, 5),
    "enlarge": ImageJob(f"resize by {ENLARGE}", {"op": "image.resize", "scale": ENLARGE}, 5),
    "box": ImageJob(f"box blur of {BOX}", {"op": "image.box_blur", "size": BOX}, 1.5),
    "gaussian": ImageJob(
        f"Gaussian blur of {SIGMA}", {"op": "image.gaussian_blur", "sigma": SIGMA}, 1.5
    ),
}


def rotation(width: int, height: int, angle: float = ANGLE) -> NDArray[np.float64]:
    """From the source to the result, as a matrix of 2 x 3."""
    c, s = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turn, centre = np.array([[c, s], [-s, c]]), (np.array([width, height]) - 1) / 2
    return np.column_stack([turn, centre - turn @ centre])


def gaussian_weights() -> NDArray[np.float32]:
    bell = np.exp(-0.5 * ((np.arange(GAUSSIAN_TAPS) - GAUSSIAN_TAPS // 2) / SIGMA) ** 2)
    weights: NDArray[np.float32] = (bell / bell.sum()).astype(np.float32)
    return weights
