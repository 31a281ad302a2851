"""Every public image decodes as Pillow decodes it, or as another reader where Pillow cannot."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from image_files import (
    as_gdal_reads,
    as_pillow_reads,
    assert_same,
    attributes,
    convert,
    public_images,
)

rasterio = pytest.importorskip("rasterio")

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

TRUNCATED = ("truncated.jpg", "truncated_jpeg.jpg")


@pytest.fixture(scope="module")
def decoded(tmp_path_factory):
    return convert(public_images(), tmp_path_factory.mktemp("public") / "out")


def files(*folders):
    found = [path for folder in folders for path in sorted((public_images() / folder).iterdir())]
    assert found
    return [path for path in found if path.suffix != ".wld"]


def test_photos_jpeg_and_webp_equal_pillows(decoded):
    for path in files("exif", "jpeg", "photos", "webp"):
        if path.name not in (*TRUNCATED, "monkey12.jpg"):
            assert_same(decoded.array(path.name), as_pillow_reads(path), path.name)


def test_twelve_bit_jpeg_is_stretched_to_sixteen(decoded):
    if "unsupported JPEG" in (decoded.job("monkey12.jpg")["error"] or ""):
        pytest.skip("this libjpeg-turbo is older than version 3")
    found = decoded.array("monkey12.jpg")
    assert found.dtype == np.uint16
    expected = as_gdal_reads(public_images() / "jpeg/monkey12.jpg")
    assert np.abs(found / 65535 * 4095 - expected).mean() < 1


def test_pngsuite_equals_pillows_and_keeps_sixteen_bits(decoded):
    for path in files("png"):
        if path.name.startswith("x"):
            continue
        found = decoded.array(path.name)
        # Pillow drops the low byte of all but plain grey, and misses a 4-bit transparent grey.
        if not path.stem.endswith("16") and path.stem != "tbbn0g04":
            assert_same(found, as_pillow_reads(path), path.name)
            continue
        expected = as_gdal_reads(path)
        with Image.open(path) as image:
            key = image.info.get("transparency")
        if key is not None:
            is_clear = (np.atleast_3d(expected) == key).all(axis=2)
            alpha = np.where(is_clear, 0, np.iinfo(expected.dtype).max).astype(expected.dtype)
            expected = np.dstack([expected * (17 if path.stem.endswith("04") else 1), alpha])
        assert_same(found, expected, path.name)


def test_tiffs_equal_pillows_or_keep_their_own_type(decoded):
    for path in files("tiff", "geotiff"):
        found = decoded.array(path.name)
        with tifffile.TiffFile(path) as tiff:
            page = tiff.pages[0]
        if page.bitspersample <= 8:
            assert_same(found, as_pillow_reads(path), path.name)
        elif page.extrasamples == (tifffile.EXTRASAMPLE.ASSOCALPHA,):
            stored = as_gdal_reads(path).astype(float)
            assert found.dtype == page.dtype
            assert np.abs(found[..., :3] * (stored[..., 3:] / 65535) - stored[..., :3]).max() <= 1
        else:
            # tifffile has no LZW of its own.
            is_lzw = page.compression == tifffile.COMPRESSION.LZW
            assert_same(found, as_gdal_reads(path) if is_lzw else tifffile.imread(path), path.name)


def test_only_the_damaged_files_fail(decoded):
    damaged = [path.name for path in files("png") if path.name.startswith("x")]
    failed = [job for job in decoded.report["jobs"] if job["status"] != "ok"]
    failed = [job for job in failed if "unsupported JPEG" not in job["error"]]
    assert len(failed) == len(damaged) + len(TRUNCATED)
    assert all("truncated" in decoded.error(name).split(name)[-1] for name in TRUNCATED)
    assert all("PNG" in decoded.error(name) for name in damaged)


def test_further_pages_get_a_warning(decoded):
    assert "only the first page" in decoded.warnings("seq-1c-8b-multipage-adeefdcc.tiff")


def test_a_profile_of_many_segments_is_kept(tmp_path):
    source = public_images() / "jpeg/icc_profile_big.jpg"
    written = convert(source, tmp_path / "out", "jpg").path(source.name)
    with Image.open(source) as before, Image.open(written) as after:
        assert after.info["icc_profile"] == before.info["icc_profile"]


def test_gdal_finds_a_copy_of_each_geotiff_in_its_place(tmp_path):
    copies = convert(public_images() / "geotiff", tmp_path / "out", "tif")
    for path in files("geotiff"):
        with rasterio.open(path) as before, rasterio.open(copies.path(path.name)) as after:
            assert after.transform.almost_equals(before.transform, 1e-9)
            assert (after.crs, after.nodata) == (before.crs, before.nodata)
            assert_same(after.read_masks(), before.read_masks())


def test_a_world_file_is_read_as_gdal_reads_it():
    path = public_images() / "photos/autzen.jpg"
    with rasterio.open(path) as raster:
        assert attributes(path)["geotransform"] == pytest.approx(raster.get_transform(), abs=1e-9)
