"""Runs folders of image files through image.read and image.write, in one batch each."""

import json
import subprocess
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from programs import DATA, EXECUTABLE, onepath


@dataclass
class Batch:
    out: Path
    report: dict
    messages: str

    def job(self, name):
        (job,) = (job for job in self.report["jobs"] if Path(job["input"]).name == name)
        return job

    def error(self, name):
        assert self.job(name)["status"] == "failed", f"{name} was accepted"
        assert not list(self.out.rglob(f"{name}.*"))
        return self.job(name)["error"]

    def path(self, name):
        assert self.job(name)["status"] == "ok", self.job(name)["error"]
        return Path(self.job(name)["outputs"][0])

    def array(self, name):
        return np.load(self.path(name))

    def warnings(self, name):
        return " ".join(line for line in self.messages.splitlines() if f"{name}:" in line)


def convert(source, out, suffix="npy", *, read=None, write=None, options=("--backend=cpu",)):
    """Each file's output is its name with the suffix added. Jobs may fail."""
    out.mkdir(parents=True)
    pipeline, report = out / "pipeline.json", out / "report.json"
    steps = [
        {"op": "image.read", **(read or {})},
        {"op": "image.write", "path": "{name}." + suffix, **(write or {})},
    ]
    pipeline.write_text(json.dumps({"version": 1, "steps": steps}))
    command = [EXECUTABLE, "run", pipeline, source, "-o", out, "--report", report, *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode in (0, 1), f"status {done.returncode}\n{done.stderr}"
    return Batch(out, json.loads(report.read_text()), done.stderr)


def attributes(path):
    return json.loads(onepath("info", path, "--json").stdout)["attributes"]


def public_images():
    if DATA is None:
        pytest.skip("ONEPATH_TEST_DATA is not set")
    return DATA / "images"


def noise(*shape, dtype="uint8"):
    """Values over the whole range of an integer type, and of both signs for floats."""
    random = np.random.default_rng(sum(shape))
    if np.issubdtype(dtype, np.floating):
        return random.normal(size=shape).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)


@cache
def photo(height, width):
    """Smooth colours with some grain, which differ under every flip and turn."""
    y, x = np.mgrid[:height, :width]
    waves = [
        np.sin(x / 23 + y / 41),
        np.cos(x / 57 - y / 17),
        (x / width + 2 * y / height) / 1.5 - 1,
    ]
    return (np.dstack(waves) * 110 + 124 + noise(height, width, 1) % 8).astype("uint8")


def as_pillow_reads(path):
    """Upright, with palettes, transparent colours and inks expanded."""
    with Image.open(path) as stored:
        image = ImageOps.exif_transpose(stored)
    if image.mode in ("1", "L", "P", "RGB", "CMYK"):
        mode = "L" if image.mode in ("1", "L") else "RGB"
        image = image.convert(mode + "A" if image.has_transparency_data else mode)
    return np.asarray(image)


def as_gdal_reads(path):
    rasterio = pytest.importorskip("rasterio")
    with rasterio.open(path) as raster:
        bands = np.moveaxis(raster.read(), 0, -1)
    return bands[..., 0] if bands.shape[2] == 1 else bands


def assert_same(found, expected, name=""):
    assert (found.shape, found.dtype.name) == (expected.shape, expected.dtype.name), name
    np.testing.assert_array_equal(found, expected, err_msg=name)


def exif_block(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    exif[0x10F] = "A camera maker"
    return exif.tobytes()


def jpeg_segment(marker, content):
    return bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2, "big") + content


def png_chunk(kind, content):
    body = kind + content
    return len(content).to_bytes(4, "big") + body + zlib.crc32(body).to_bytes(4, "big")
