"""A folder of photos by eight angles, file to file, against OpenCV on all cores; peak memory."""

import importlib.util
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from onepath_bench.image_jobs import rotation
from onepath_bench.photo import Pixels, require_alike
from onepath_bench.processes import cost_of
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

PIPELINE = Path(__file__).parents[3] / "examples" / "rotate.json"
ANGLES = range(10, 360, 45)
PHOTOS_A_THREAD = {"jpg": 6, "png": 1}
TARGETS = {"jpg": 1.2, "png": 2}


def _with_opencv(inputs: list[Path], out: Path, threads: int) -> float:
    """A photo to each thread, since its codecs have no threads. Its start is not timed."""
    import cv2

    def turn(file: Path) -> None:
        photo = cv2.imread(str(file))
        assert photo is not None
        size, turned = photo.shape[1::-1], np.empty_like(photo)
        for angle in ANGLES:
            cv2.warpAffine(photo, rotation(size[0], size[1], angle), size, turned)
            cv2.imwrite(str(out / f"{file.stem}_{angle:03}{file.suffix}"), turned)

    cv2.setNumThreads(1)
    out.mkdir()
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(turn, inputs))
    return time.perf_counter() - start


def _take(out: Path) -> tuple[Pixels, int]:
    """Removes the outputs, and gives the first one and the bytes of all."""
    files = sorted(out.iterdir())
    with Image.open(files[0]) as image:
        found = np.asarray(image), sum(file.stat().st_size for file in files)
    shutil.rmtree(out)
    return found


def _compare(setting: Setting, suffix: str) -> Iterator[Result]:
    onepath, photo, out = setting.onepath, setting.photo, setting.scratch / "turned"
    count = PHOTOS_A_THREAD[suffix] * onepath.threads
    yield Heading(f"{count} times: {photo.description}, as .{suffix}, by {len(ANGLES)} angles")
    file, folder = setting.scratch / f"photo.{suffix}", setting.scratch / f"{suffix}s"
    Image.fromarray(photo.pixels).save(file, quality=95, compress_level=3)
    folder.mkdir()
    inputs = [folder / f"{number}.{suffix}" for number in range(count)]
    for link in inputs:
        link.symlink_to(file)

    peer = None
    if importlib.util.find_spec("cv2"):
        seconds = []
        for _ in range(setting.repeats):
            seconds.append(_with_opencv(inputs, out, onepath.threads))
            theirs, their_bytes = _take(out)
        yield (peer := Measurement("OpenCV", "s", seconds))
    else:
        yield Missing("OpenCV", "there is no module cv2")

    variants: dict[str, tuple[list[str], float]] = {"onepath": ([], TARGETS[suffix])}
    if suffix == "jpg" and not onepath.why_missing("cuda"):
        variants["onepath with nvJPEG"] = ["--set=codec=nvjpeg", "--backend=cuda"], 3
    command: list[str | Path] = [onepath.executable, "run", PIPELINE, folder, "-o", out, "-q"]
    for label, (options, target) in variants.items():
        costs = []
        for _ in range(setting.repeats):
            costs.append(cost_of(*command, f"--set=angle={list(ANGLES)}", *options))
            ours, our_bytes = _take(out)
        note = require_alike("OpenCV", theirs, ours, 3) if peer else ""
        yield (own := Measurement(label, "s", [cost.seconds for cost in costs], note))
        if peer:
            yield Score("against OpenCV", peer.median / own.median, "x", at_least=target)
            yield Score("its files against OpenCV's", our_bytes / their_bytes, "x", at_most=1.15)
        images = max(cost.peak_bytes for cost in costs) / photo.pixels.nbytes / onepath.threads
        yield Score("peak host memory for each thread", images, "images", at_most=3)


def run(setting: Setting) -> Iterator[Result]:
    for suffix in PHOTOS_A_THREAD:
        yield from _compare(setting, suffix)
