"""The codec nvjpeg: nvJPEG on CUDA, and libjpeg-turbo in its place on other paths."""

import json
import os

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

from image_files import (
    as_pillow_reads,
    assert_same,
    convert,
    exif_block,
    noise,
    photo,
    public_images,
)
from onepath_bench.onepath import Onepath
from programs import EXECUTABLE, onepath

NVJPEG = {"codec": "nvjpeg"}
PICTURE = Image.fromarray(photo(301, 403))


@pytest.fixture(scope="module", params=["cpu", "sim", "cuda"])
def path_name(request, tmp_path_factory):
    name = request.param
    if name == "cuda" and (
        reason := Onepath(EXECUTABLE, tmp_path_factory.getbasetemp()).why_missing(name)
    ):
        required = os.environ.get("ONEPATH_REQUIRE_GPU") == "1"
        (pytest.fail if required else pytest.skip)(f"cuda is unavailable: {reason}")
    return name


def assert_alike(found, expected, path_name, name):
    if path_name != "cuda":
        assert_same(found, expected, name)
    assert found.shape == expected.shape, name
    assert np.abs(found.astype(int) - expected).mean() < 1.5, name


def test_files_decode_as_pillows_whether_nvjpeg_takes_them_or_not(tmp_path, path_name):
    source = tmp_path / "in"
    source.mkdir()
    for code in range(1, 9):
        PICTURE.save(source / f"{code}.jpg", exif=exif_block(code))
    PICTURE.save(source / "444.jpg", subsampling="4:4:4", optimize=True)
    PICTURE.save(source / "422.jpg", subsampling="4:2:2", restart_marker_rows=1)
    PICTURE.save(source / "progressive.jpg", progressive=True)
    PICTURE.save(source / "other.png")
    PICTURE.convert("L").save(source / "grey.jpg", exif=exif_block(6))
    PICTURE.convert("CMYK").save(source / "inks.jpg")
    PICTURE.resize((1, 1)).save(source / "one.jpg")
    PICTURE.resize((32768, 1)).save(source / "wide.jpg")
    read = convert(source, tmp_path / "out", read=NVJPEG, options=["--backend", path_name])
    for path in source.iterdir():
        assert_alike(read.array(path.name), as_pillow_reads(path), path_name, path.name)
        assert read.job(path.name)["backend"] == path_name


def test_public_files_decode_as_on_the_host(tmp_path, path_name):
    source = public_images() / "jpeg"
    host = convert(source, tmp_path / "host")
    read = convert(source, tmp_path / "out", read=NVJPEG, options=["--backend", path_name])
    for path in source.iterdir():
        assert read.job(path.name)["status"] == host.job(path.name)["status"], path.name
        if host.job(path.name)["status"] == "ok":
            assert_alike(read.array(path.name), host.array(path.name), path_name, path.name)


@pytest.mark.parametrize(
    "settings", [{}, {"quality": 80, "subsampling": "4:4:4", "progressive": True}], ids=str
)
def test_written_files_follow_the_settings_and_keep_metadata(tmp_path, path_name, settings):
    source = tmp_path / "in"
    source.mkdir()
    PICTURE.save(source / "colour.png", exif=exif_block(6))
    PICTURE.convert("L").save(source / "grey.png")
    PICTURE.resize((1, 1)).save(source / "one.png")
    PICTURE.resize((32768, 1)).save(source / "wide.png")
    options = ["--backend", path_name]
    host = convert(source, tmp_path / "host", "jpg", write=settings)
    written = convert(source, tmp_path / "out", "jpg", write=settings | NVJPEG, options=options)
    for path in source.iterdir():
        found, expected = written.path(path.name), host.path(path.name)
        assert_alike(as_pillow_reads(found), as_pillow_reads(expected), path_name, path.name)
        with Image.open(found) as image, Image.open(expected) as twin:
            assert (image.info, image.quantization) == (twin.info, twin.quantization)
            assert JpegImagePlugin.get_sampling(image) == JpegImagePlugin.get_sampling(twin)


def test_other_formats_are_written_as_usual_and_misfits_refused(tmp_path, path_name):
    np.save(tmp_path / "a.npy", noise(5, 7, 4))
    parameters = {"write": NVJPEG, "options": ["--backend", path_name]}
    png = convert(tmp_path / "a.npy", tmp_path / "png", "png", **parameters)
    assert_same(as_pillow_reads(png.path("a.npy")), noise(5, 7, 4))
    assert "alpha" in convert(tmp_path / "a.npy", tmp_path / "jpg", "jpg", **parameters).error(
        "a.npy"
    )


def test_only_compressed_bytes_cross_the_bus(tmp_path, path_name):
    source = tmp_path / "a.jpg"
    Image.fromarray(photo(1500, 2000)).save(source)
    options = ["--backend", path_name]
    batch = convert(source, tmp_path / "out", "jpg", read=NVJPEG, write=NVJPEG, options=options)
    files = source.stat().st_size + batch.path("a.jpg").stat().st_size
    assert batch.report["transfers"]["total_transfer_mb"] * 2**20 < 1.05 * files
    if path_name == "cuda":
        assert (batch.job("a.jpg")["uploads"], batch.job("a.jpg")["downloads"]) == (1, 1)


def test_each_writer_of_a_pipeline_gets_its_own_file(tmp_path, path_name):
    PICTURE.save(tmp_path / "a.jpg")
    steps = [
        {"op": "image.read", **NVJPEG},
        {"op": "image.write", "path": "{quality}.jpg", "quality": "$quality", **NVJPEG},
        {"op": "image.write", "path": "{quality}.png", **NVJPEG},
        {"op": "image.write", "path": "{quality}-host.jpg", "quality": 99},
    ]
    pipeline = tmp_path / "pipeline.json"
    pipeline.write_text(json.dumps({"sweep": {"quality": [10, 90]}, "steps": steps}))
    onepath("run", pipeline, tmp_path / "a.jpg", "-o", tmp_path / "out", "--backend", path_name)
    size = {path.name: path.stat().st_size for path in (tmp_path / "out").iterdir()}
    assert size["10.jpg"] < size["90.jpg"] < size["90-host.jpg"] == size["10-host.jpg"]
    found = as_pillow_reads(tmp_path / "out/10.png")
    assert_alike(found, as_pillow_reads(tmp_path / "a.jpg"), path_name, "10.png")


def test_a_damaged_file_fails_alone_and_leaves_the_device_in_use(tmp_path, path_name):
    source = tmp_path / "in"
    source.mkdir()
    PICTURE.save(source / "z-good.jpg", restart_marker_rows=1)
    good = (source / "z-good.jpg").read_bytes()
    (source / "cut.jpg").write_bytes(good[: len(good) // 2])
    (source / "marker.jpg").write_bytes(good.replace(b"\xff\xd3", b""))
    random = np.random.default_rng(1)
    for number in range(60):
        damaged = np.frombuffer(good, "uint8").copy()
        damaged[random.integers(170, 700 if number % 2 else len(good), 2)] = number * 4
        (source / f"random-{number}.jpg").write_bytes(damaged.tobytes())
    options = ["--backend", path_name]
    read = convert(source, tmp_path / "out", read=NVJPEG, options=options)
    assert "truncated" in read.error("cut.jpg")
    assert "damaged JPEG" in read.error("marker.jpg")
    assert read.array("z-good.jpg").shape == (301, 403, 3)
    assert read.job("z-good.jpg")["backend"] == path_name
