"""GDAL finds what onepath writes where it was."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from image_files import assert_same, attributes, convert, exif_block, noise

rasterio = pytest.importorskip("rasterio")
Affine = rasterio.Affine

NORTH_UP = Affine(0.5, 0, 651000.25, 0, -0.25, 6861000.5)
TURNED = Affine(0.4, -0.25, 651000.25, -0.125, -0.2, 6861000.5)
LOCAL = "+proj=laea +lat_0=46.5 +lon_0=8.25 +ellps=GRS80 +units=m"


def write_geotiff(path, bands, *, tags=None, **profile):
    count, height, width = bands.shape
    profile = {"crs": "EPSG:2154", "transform": NORTH_UP, **profile}
    with rasterio.open(
        path, "w", count=count, height=height, width=width, dtype=bands.dtype, **profile
    ) as file:
        file.update_tags(**(tags or {}))
        file.write(bands)


def test_place_crs_and_nodata_are_kept(tmp_path):
    point = {"AREA_OR_POINT": "Point"}
    cases = {
        "north-up.tif": {"nodata": -9999},
        "south-up.tif": {"transform": Affine(2, 0, 10, 0, 2, 20), "nodata": float("nan")},
        "turned.tif": {"transform": TURNED, "nodata": float(np.finfo("float32").min)},
        "point.tif": {"tags": point, "nodata": 0.1},
        "turned-point.tif": {"transform": TURNED, "tags": point},
        "degrees.tif": {"crs": "EPSG:4326", "transform": Affine(0.1, 0, 2, 0, -0.1, 48)},
        "no-code.tif": {"crs": LOCAL},
    }
    source = tmp_path / "in"
    source.mkdir()
    for name, profile in cases.items():
        write_geotiff(source / name, noise(2, 20, 30, dtype="float32"), **profile)
    written = convert(source, tmp_path / "out", "tif")
    for name in cases:
        with rasterio.open(source / name) as before, rasterio.open(written.path(name)) as after:
            assert after.transform.almost_equals(before.transform, 1e-8), name
            assert (after.crs, after.tags()) == (before.crs, before.tags()), name
            np.testing.assert_equal(after.nodata, before.nodata)
            assert_same(after.read(), before.read())
            found = attributes(source / name)
            assert found["geotransform"] == pytest.approx(before.get_transform(), abs=1e-8), name
            assert found["degrees"] == before.crs.is_geographic
            assert found.get("epsg") == (None if name == "no-code.tif" else before.crs.to_epsg())


def test_band_scales_are_kept_and_statistics_are_not(tmp_path):
    write_geotiff(tmp_path / "a.tif", noise(1, 8, 8, dtype="int16"))
    with rasterio.open(tmp_path / "a.tif", "r+") as file:
        file.scales, file.descriptions = [0.01], ["height"]
        file.update_tags(1, STATISTICS_MEAN="3")
    with rasterio.open(convert(tmp_path / "a.tif", tmp_path / "out", "tif").path("a.tif")) as file:
        assert (file.scales, file.descriptions, file.tags(1)) == ((0.01,), ("height",), {})


def test_sparse_tiles_are_nodata_and_overviews_get_no_warning(tmp_path):
    bands = np.full((1, 64, 64), -5, "int16")
    bands[0, :9, :9] = 7
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16, "sparse_ok": True}
    write_geotiff(tmp_path / "a.tif", bands, nodata=-5, **tiles)
    with rasterio.open(tmp_path / "a.tif", "r+") as file:
        file.build_overviews([2])
    read = convert(tmp_path / "a.tif", tmp_path / "out")
    assert_same(read.array("a.tif"), bands[0])
    assert "page" not in read.messages
    assert "NPY does not keep the georeferencing or the nodata value" in read.warnings("a.tif")


def test_a_palettes_nodata_becomes_transparent(tmp_path):
    write_geotiff(
        tmp_path / "a.tif", np.array([[[0, 1]]], "uint8"), nodata=0, photometric="palette"
    )
    with rasterio.open(tmp_path / "a.tif", "r+") as file:
        file.write_colormap(1, {0: (1, 2, 3), 1: (40, 50, 60)})
    found = convert(tmp_path / "a.tif", tmp_path / "out").array("a.tif")
    assert found.tolist() == [[[1, 2, 3, 0], [40, 50, 60, 255]]]


def test_world_files_are_found_and_read_as_people_write_them(tmp_path):
    plain = "2\n0.5\n0.25\n-2\n1000.5\n5000\n"
    cases = {
        "a.jpg": ("a.jgw", plain),
        "b.png": ("b.pngw", "\ufeff" + plain.replace("\n", " \r\n\r\n")),
        "C.TIF": ("C.TFW", plain.replace(".", ",")),
        "d.webp": ("d.wld", "+2.0E0\n.5\n2.5e-1\n-2\n1000.5\n5000"),
    }
    source = tmp_path / "in"
    source.mkdir()
    for name, (beside, text) in (cases | {"bad.png": ("bad.pgw", "2\n0\n0\n-2\nwest\n")}).items():
        Image.fromarray(noise(4, 6)).save(source / name)
        (source / beside).write_text(text)
    written = convert(source, tmp_path / "out", "tif")
    with rasterio.open(source / "a.jpg") as expected:
        for name in cases:
            with rasterio.open(written.path(name)) as found:
                assert found.transform == expected.transform, name
    assert "bad.pgw: value 5 of 6" in written.error("bad.png")


def test_an_orientation_leaves_each_pixel_in_its_place(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    numbers = np.arange(24, dtype="uint8").reshape(4, 6)
    for code in range(1, 9):
        Image.fromarray(numbers).save(source / f"{code}.png", exif=exif_block(code))
        (source / f"{code}.pgw").write_text("2 0.5 0.25 -3 1000 5000".replace(" ", "\n"))
    written = convert(source, tmp_path / "out", "tif")
    for path in source.glob("*.png"):
        with rasterio.open(path) as before, rasterio.open(written.path(path.name)) as after:
            for (row, column), number in np.ndenumerate(after.read(1)):
                assert after.xy(row, column) == pytest.approx(
                    before.xy(*divmod(number, 6)), abs=1e-9
                )


def test_the_scale_of_heights_and_odd_nodata_values_are_kept(tmp_path):
    lowest = float(np.finfo("float32").min)
    cases = [
        ("f4", "-3.40282e+38", lowest),
        ("f4", "-1.#INF", -np.inf),
        ("f4", " -9999,5", -9999.5),
        ("u1", "255 255 255\n", 255),
        ("i8", str(-(2**63)), -(2**63)),
        ("u8", str(2**64 - 1), 2**64 - 1),
    ]
    scale, tie = (2.0, 2.0, 0.1), (0.0, 0.0, 7.0, 10.0, 20.0, 300.0)
    (tmp_path / "in").mkdir()
    for number, (dtype, text, _) in enumerate(cases):
        tags = [(33550, "d", 3, scale), (33922, "d", 6, tie), (42113, "s", 0, text)]
        tifffile.imwrite(tmp_path / f"in/{number}.tif", np.ones((2, 3), dtype), extratags=tags)
    written = convert(tmp_path / "in", tmp_path / "out", "tif")
    for number, (dtype, _, nodata) in enumerate(cases):
        with tifffile.TiffFile(written.path(f"{number}.tif")) as file:
            tags = file.pages[0].tags
            assert (tags[33550].value, tags[33922].value) == (scale, tie)
            assert (float if dtype == "f4" else int)(tags[42113].value) == nodata
