"""The rendered PNG, as Pillow reads it."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from programs import EXAMPLES, onepath


def test_the_preview_opens_and_shows_something(
    synthetic_tile: Path, backend: str, tmp_path: Path
) -> None:
    report = tmp_path / "report.json"
    options = [f"--backend={backend}", f"--report={report}"]
    onepath("run", EXAMPLES / "preview.json", synthetic_tile, "-o", tmp_path, *options)
    drawn = json.loads(report.read_text())["jobs"][0]["steps"][-1]["result"]

    with Image.open(tmp_path / "tile.png") as picture:
        picture.verify()  # the checksums; it leaves the image unusable
    with Image.open(tmp_path / "tile.png") as picture:
        assert (picture.format, picture.size) == ("PNG", (drawn["width"], drawn["height"]))
        pixels = np.asarray(picture.convert("RGB"))
    assert len(np.unique(pixels.reshape(-1, 3), axis=0)) > 100
