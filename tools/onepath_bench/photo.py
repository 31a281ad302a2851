"""The photo that the image suites work on, and onepath's times on it."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from onepath_bench.onepath import Onepath, Step
from onepath_bench.processes import output_of
from onepath_bench.results import BenchError

Pixels = NDArray[np.uint8]


@dataclass
class Photo:
    path: Path  # as .npy
    pixels: Pixels
    description: str

    @classmethod
    def make(cls, onepath: Onepath, folder: Path, width: int) -> "Photo":
        path, height = folder / "photo.npy", (3 * width + 2) // 4
        public = Path(os.environ.get("ONEPATH_TEST_DATA", ""), "images", "photos", "autzen.jpg")
        if public.is_file() and width <= 4000:
            with Image.open(public) as image:
                np.save(path, np.rot90(np.asarray(image))[:height, :width].copy())
            return cls(path, np.load(path), f"{width} x {height} RGB8 of an aerial photograph")
        output_of(onepath.executable, "sample", "image", path, f"--size={width}")
        return cls(path, np.load(path), f"{width} x {height} RGB8 from `onepath sample image`")

    def timed(
        self, onepath: Onepath, step: Step, runs: int, *options: str
    ) -> tuple[list[float], Pixels]:
        """The step's milliseconds, in jobs that follow two others one by one, and its result."""
        steps = [{"op": "image.read"}, step, {"op": "image.write"}]
        with onepath.batch(steps, self.path, runs + 2, "--jobs=1", *options) as batch:
            return [job["steps"][1]["ms"] for job in batch.jobs[2:]], np.load(batch.last_output())


def require_alike(who: str, theirs: Pixels, ours: Pixels, mean_difference: float) -> str:
    """Peers round, and treat edges, each in its own way. Gives the difference in words."""
    if theirs.shape != ours.shape:
        raise BenchError(f"{who} gives {theirs.shape}, and onepath {ours.shape}")
    difference = float(np.abs(theirs.astype(np.int16) - ours).mean())
    if difference > mean_difference:
        raise BenchError(f"{who} and onepath differ by {difference:.2f} levels on average")
    return f"differs by {difference:.2f} levels"
