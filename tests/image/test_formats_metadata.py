"""Orientation, EXIF and colour profiles, on the way in and on the way out."""

import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms

from image_files import (
    as_pillow_reads,
    assert_same,
    convert,
    exif_block,
    jpeg_segment,
    photo,
    png_chunk,
)

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
PICTURE = Image.fromarray(photo(70, 130))


def encoded(kind, **options):
    file = io.BytesIO()
    PICTURE.save(file, kind, **options)
    return file.getvalue()


@pytest.fixture(scope="module")
def turned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turned")
    for code in range(1, 9):
        for suffix in "jpg", "png", "webp":
            PICTURE.save(folder / f"{code}.{suffix}", exif=exif_block(code), icc_profile=PROFILE)
        tags = [(274, "H", 1, code, False)]
        tifffile.imwrite(folder / f"{code}.tif", photo(70, 130), extratags=tags, iccprofile=PROFILE)
    return folder


def test_each_orientation_is_applied_in_each_format(turned, tmp_path):
    read = convert(turned, tmp_path / "out")
    for path in turned.iterdir():
        twin = path.with_suffix(".png") if path.suffix == ".tif" else path
        assert_same(read.array(path.name), as_pillow_reads(twin), path.name)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
def test_the_profile_and_exif_are_kept_and_the_orientation_is_cleared(turned, tmp_path, suffix):
    written = convert(turned, tmp_path / "out", suffix)
    for name in "6.jpg", "6.png", "6.webp", "6.tif":
        with Image.open(written.path(name)) as image:
            assert image.size == (70, 130)
            assert image.info["icc_profile"] == PROFILE
            assert image.getexif().get(0x112, 1) == 1
            if "tif" not in name + suffix:
                assert image.getexif()[0x10F] == "A camera maker"


def test_metadata_can_be_stripped(turned, tmp_path):
    written = convert(turned / "6.jpg", tmp_path / "out", "jpg", write={"strip_metadata": True})
    with Image.open(written.path("6.jpg")) as image:
        assert image.size == (70, 130)
        assert not {"exif", "icc_profile"} & set(image.info)


def test_exif_is_found_in_unusual_places_and_survives_damage(tmp_path):
    jpeg, png, exif = encoded("jpeg"), encoded("png"), exif_block(6)
    xmp = jpeg_segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0<x:xmpmeta/>")
    source = tmp_path / "in"
    source.mkdir()
    (source / "xmp-first.jpg").write_bytes(jpeg[:2] + xmp + jpeg_segment(0xE1, exif) + jpeg[2:])
    (source / "after-pixels.png").write_bytes(png[:-12] + png_chunk(b"eXIf", exif[6:]) + png[-12:])
    for length in range(6, len(exif)):
        cut = jpeg_segment(0xE1, exif[:length])
        (source / f"cut-{length}.jpg").write_bytes(jpeg[:2] + cut + jpeg[2:])
    read = convert(source, tmp_path / "out")
    assert all(job["status"] == "ok" for job in read.report["jobs"])
    assert_same(read.array("xmp-first.jpg"), np.rot90(as_pillow_reads(io.BytesIO(jpeg)), -1))
    assert_same(read.array("after-pixels.png"), np.rot90(photo(70, 130), -1))


def test_the_thumbnail_is_erased(tmp_path):
    thumbnail = b"the picture before it was edited"
    first = struct.pack("<HHHIII", 1, 0x112, 3, 1, 3, 26)
    second = struct.pack("<HHHIIHHIII", 2, 0x201, 4, 1, 56, 0x202, 4, 1, len(thumbnail), 0)
    exif = b"Exif\0\0II*\0\x08\0\0\0" + first + second + thumbnail
    source = tmp_path / "in"
    source.mkdir()
    PICTURE.save(source / "last.jpg", exif=exif)
    PICTURE.save(source / "inside.jpg", exif=exif + b"more")
    written = convert(source, tmp_path / "out", "jpg")
    for path in source.iterdir():
        assert thumbnail in path.read_bytes()
        assert thumbnail not in written.path(path.name).read_bytes()
        with Image.open(written.path(path.name)) as image:
            assert image.getexif()[0x112] == 1
