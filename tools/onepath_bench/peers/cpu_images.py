"""OpenCV and libvips. Each gives its ways to do a job, into memory that it has used before."""

from collections.abc import Callable
from typing import Any

import numpy as np

from onepath_bench import image_jobs as jobs
from onepath_bench.photo import Pixels

Ways = dict[str, Callable[[], Any]]


def opencv(name: str, source: Pixels, like: Pixels, threads: int) -> Ways:
    import cv2

    cv2.setNumThreads(threads)
    out, size = np.zeros_like(like), like.shape[1::-1]
    taps = jobs.GAUSSIAN_TAPS, jobs.GAUSSIAN_TAPS
    weights = jobs.gaussian_weights()
    ways: dict[str, Ways] = {
        "rotate": {"warpAffine": lambda: cv2.warpAffine(source, jobs.rotation(*size), size, out)},
        "shrink": {"INTER_AREA": lambda: cv2.resize(source, size, out, 0, 0, cv2.INTER_AREA)},
        "enlarge": {"INTER_LINEAR": lambda: cv2.resize(source, size, out)},
        "box": {"blur": lambda: cv2.blur(source, (jobs.BOX, jobs.BOX), out)},
        "gaussian": {
            "GaussianBlur": lambda: cv2.GaussianBlur(source, taps, jobs.SIGMA, out),
            "sepFilter2D": lambda: cv2.sepFilter2D(source, -1, weights, weights, out),
        },
    }
    return ways[name]


def libvips(name: str, source: Pixels, like: Pixels, threads: int) -> Ways:
    import pyvips

    pyvips.cache_set_max(0)
    pyvips.concurrency_set(threads)
    image, out = pyvips.Image.new_from_array(source), np.zeros_like(like)
    height, width, channels = like.shape

    def into_memory(result: Any) -> Pixels:
        result.write(pyvips.Image.new_from_memory(out.data, width, height, channels, "uchar"))
        return out

    def blurred(weights: list[float]) -> Pixels:
        mask = pyvips.Image.new_from_list([weights], scale=sum(weights))
        return into_memory(image.convsep(mask, precision="integer"))

    scale = width / source.shape[1]
    ways: dict[str, Ways] = {
        "rotate": {},
        "shrink": {"resize": lambda: into_memory(image.resize(scale, kernel="linear"))},
        "enlarge": {"resize": lambda: into_memory(image.resize(scale, kernel="linear"))},
        "box": {"convsep": lambda: blurred([1] * jobs.BOX)},
        "gaussian": {"convsep": lambda: blurred(np.rint(jobs.gaussian_weights() * 256).tolist())},
    }
    return ways[name]
