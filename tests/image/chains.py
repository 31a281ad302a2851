"""Runs many chains of image operators on many pictures, in one process."""

import json
import os
import subprocess
from dataclasses import dataclass

import numpy as np
import tifffile

from programs import EXECUTABLE

GDAL_NODATA = 42113


@dataclass
class Picture:
    pixels: np.ndarray  # rows, columns, channels
    alpha: bool = False
    nodata: float | None = None

    @property
    def colours(self):
        return self.pixels.shape[2] - self.alpha

    def save(self, path):
        is_rgb = self.colours == 3
        extra = ["unspecified"] * (0 if is_rgb else self.colours - 1) + ["unassalpha"] * self.alpha
        tifffile.imwrite(
            path,
            self.pixels[..., 0] if self.pixels.shape[2] == 1 else self.pixels,
            photometric="rgb" if is_rgb else "minisblack",
            planarconfig="contig" if self.pixels.shape[2] > 1 else None,
            extrasamples=extra or None,
            extratags=[] if self.nodata is None else [(GDAL_NODATA, "s", 0, str(self.nodata))],
        )


def step(op, **params):
    return {"op": f"image.{op}", **params}


@dataclass
class Results:
    jobs: dict
    report: dict

    def __getitem__(self, key):
        name, chain = key
        assert self.jobs[name]["status"] == "ok", self.jobs[name]["error"]
        return np.atleast_3d(np.load(self.jobs[name]["outputs"][chain]))


def run_chains(folder, pictures, chains, *options, sim="", status=0):
    """Each chain starts from the picture, whose id is "source"."""
    (folder / "in").mkdir(parents=True)
    for name, picture in pictures.items():
        picture.save(folder / "in" / f"{name}.tif")
    steps = [step("read", id="source")]
    for number, (first, *others) in enumerate(chains):
        steps += [{"inputs": "source"} | first, *others]
        steps.append(step("write", path=f"{{stem}}.{number}.npy"))
    (folder / "p.json").write_text(json.dumps({"steps": steps}))
    done = subprocess.run(
        [
            EXECUTABLE,
            "run",
            "p.json",
            "in",
            "-q",
            "-o",
            folder / "out",
            "--report=r.json",
            *options,
        ],
        cwd=folder,
        env=os.environ | {"ONEPATH_SIM": sim},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == status, done.stderr[-2000:]
    report = json.loads((folder / "r.json").read_text())
    return Results({job["input"][len("in/") : -len(".tif")]: job for job in report["jobs"]}, report)


def apply(folder, pixels, *steps, backend="cpu", **traits):
    picture = Picture(np.atleast_3d(pixels), **traits)
    return run_chains(folder, {"a": picture}, [steps], f"--backend={backend}")["a", 0]


def random_picture(height, width, channels, dtype="uint8", alpha=False, nodata=None):
    """Noise over the type's whole range, with some clear, opaque and missing stretches."""
    random = np.random.default_rng([height, width, channels])
    if dtype == "float32":
        white, pixels = 1, random.uniform(0, 1, (height, width, channels)).astype(dtype)
    else:
        black, white = np.iinfo(dtype).min, np.iinfo(dtype).max
        pixels = random.integers(black, white, (height, width, channels), dtype, endpoint=True)
    if alpha:
        pixels[..., -1] = np.maximum(pixels[..., -1], 0)
        pixels[: height // 4, : width // 3, -1] = 0
        pixels[height // 2 :, width // 2 :, -1] = white
    if nodata is not None:
        pixels[random.uniform(size=pixels.shape) < 0.1] = nodata
        pixels[height // 3 : height // 2, width // 4 : width // 2] = nodata
    return Picture(pixels, alpha, nodata)
