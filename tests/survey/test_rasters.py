"""points.rasterize, image.hillshade and points.colorize, against NumPy, PDAL and GDAL."""

import shutil

import laspy
import numpy as np
import pytest
import tifffile

from clouds import READ, WRITE
from programs import needs_pdal, public, run

CORNER = np.array([650_000, 6_860_000, 0])
RASTERIZE = {"op": "points.rasterize", "resolution": 2}
SAVE = {"op": "image.write", "path": "raster.tif"}
NODATA = -9999
BLOCK_TILE = "ign-block/test_data_77055_627755_LA93_IGN69.laz"


def raster_of(site, source, *steps):
    site.warnings = site.run([READ, *steps, SAVE], source)
    return site.raster("raster.tif")


@pytest.mark.parametrize(
    "params", [{}, {"radius": 0.9, "power": 2.5}, {"binmode": True, "column": "intensity"}]
)
def test_statistics_are_those_of_each_cells_points(site, params):
    random = np.random.default_rng(5)
    xyz = (2 * random.integers(5, [995, 695, 500], (300, 3)) + 1) / 100
    intensity = random.integers(0, 60000, len(xyz))
    found = raster_of(site, site.cloud(xyz + CORNER, intensity=intensity), RASTERIZE | params)
    assert found.shape == (7, 10, 6)
    for row, column in np.ndindex(7, 10):
        apart = xyz[:, :2] - [2 * column + 1, 13 - 2 * row]
        distances = np.hypot(*apart.T)
        inside = distances < params.get("radius", 8**0.5)
        values = xyz[inside, 2]
        if params.get("binmode"):
            inside = ((apart >= -1 - 1e-9) & (apart < 1 - 1e-9)).all(axis=1)
            values = intensity[inside]
        expected = [NODATA, NODATA, NODATA, NODATA, 0, NODATA]
        if inside.any():
            idw = np.average(values, weights=distances[inside] ** -params.get("power", 1))
            expected = [values.min(), values.max(), values.mean(), idw, len(values), values.std()]
        np.testing.assert_allclose(found[row, column], expected, rtol=1e-6, atol=1e-6)


def test_gaps_are_filled_from_the_eight_nearest_cells(site):
    cells = np.random.default_rng(6).choice(60 * 50, 40, replace=False)
    cells = np.unique([0, 60 * 50 - 1, *cells])
    xyz = np.column_stack([cells % 60 + 0.5, cells // 60 + 0.5, cells % 97])
    step = RASTERIZE | {"resolution": 1, "binmode": True, "statistic": "max"}
    assert np.sum(raster_of(site, site.cloud(xyz), step) != NODATA) == len(cells)
    found = raster_of(site, site.cloud(xyz), step | {"fill": True})[::-1]
    for row, column in np.ndindex(50, 60):
        squared = (cells % 60 - column) ** 2 + (cells // 60 - row) ** 2
        nearest = np.argsort(squared, kind="stable")[: 8 if squared.min() else 1]
        assert found[row, column] == pytest.approx(xyz[nearest, 2].mean())


def test_no_point_gives_an_empty_raster_of_the_tile(site):
    source = site.cloud([[0.5, 0.5, 0], [7.5, 3.5, 1]])
    step = RASTERIZE | {"where": "z > 5", "statistic": "idw", "fill": True}
    np.testing.assert_array_equal(raster_of(site, source, step), np.full((2, 4), NODATA))
    assert "no point takes part" in site.warnings
    assert not raster_of(site, source, step, {"op": "image.hillshade"}).any()


def test_gdal_finds_the_place_the_crs_and_nodata(site):
    rasterio = pytest.importorskip("rasterio")
    source = site.cloud(CORNER + np.array([[1, 3, 10], [9, 5, 20]]), epsg=2154)
    step = RASTERIZE | {"binmode": True, "statistic": "min", "nodata": -1, "dtype": "float32"}
    site.run([READ, step, SAVE], source)
    with rasterio.open(site.out / "raster.tif") as raster:
        assert (raster.crs.to_epsg(), raster.nodata, raster.dtypes) == (2154, -1, ("float32",))
        assert tuple(raster.bounds) == (650_000, 6_860_002, 650_010, 6_860_006)
        assert raster.read(1).tolist() == [[-1, -1, -1, -1, 20], [10, -1, -1, -1, -1]]


@needs_pdal
@pytest.mark.parametrize("params", [{}, {"radius": 0.3, "window_size": 3}])
def test_rasters_are_pdals_to_a_micrometre(site, params):
    rasterio = pytest.importorskip("rasterio")
    source, theirs = public(BLOCK_TILE), site.folder / "pdal.tif"
    writer = {"type": "writers.gdal", "filename": theirs, "resolution": 0.7, **params}
    site.pdal(source, writer, options=["--nostream"])
    site.run([READ, RASTERIZE | {"resolution": 0.7, "origin": "minimum"} | params, SAVE], source)
    with rasterio.open(site.out / "raster.tif") as a, rasterio.open(theirs) as b:
        np.testing.assert_allclose(a.bounds, b.bounds, rtol=0, atol=1e-6)
        np.testing.assert_allclose(a.read(), b.read(), rtol=0, atol=1e-6)


@pytest.mark.parametrize(("azimuth", "altitude"), [(315, 45), (90, 20)])
def test_a_plane_is_shaded_by_its_angle_to_the_sun(site, azimuth, altitude):
    x, y = np.mgrid[1:20:2, 1:16:2].reshape(2, -1)
    source = site.cloud(np.column_stack([x, y, 0.3 * x - 0.2 * y]))
    model = RASTERIZE | {"binmode": True, "statistic": "max"}
    shade = {"op": "image.hillshade", "azimuth": azimuth, "altitude": altitude, "z_factor": 1.5}
    a, h = np.radians([azimuth, altitude])
    normal = np.array([-0.45, 0.3, 1])
    cosine = normal @ [np.sin(a) * np.cos(h), np.cos(a) * np.cos(h), np.sin(h)]
    expected = round(1 + 254 * max(cosine, 0) / np.linalg.norm(normal))
    assert (raster_of(site, source, model, shade)[1:-1] == expected).all()


@pytest.mark.skipif(not shutil.which("gdaldem"), reason="gdaldem is not on PATH")
def test_the_hillshade_is_gdals_within_one_level(site):
    model = RASTERIZE | {"resolution": 0.5, "statistic": "idw", "where": "classification == 2"}
    site.run([READ, model, SAVE], public(BLOCK_TILE))
    run("gdaldem", "hillshade", "-compute_edges", site.out / "raster.tif", site.out / "gdal.tif")
    ours = raster_of(site, public(BLOCK_TILE), model, {"op": "image.hillshade"})
    assert 0 < np.mean(ours == 0) < 0.9
    assert abs(ours.astype(int) - site.raster("gdal.tif")).max() <= 1


def colorize(photo, **params):
    return [
        READ | {"id": "cloud"},
        {"op": "image.read", "id": "photo", "path": str(photo)},
        {"op": "points.colorize", "inputs": ["cloud", "photo"], **params},
        WRITE | {"path": "coloured.laz"},
    ]


def photo_with_world_file(site, pixels):
    """Its pixels are 2 m wide, and its top left corner is at (100, 208)."""
    path = site.folder / "photo.tif"
    extra = {"extrasamples": ["unspecified"]} if pixels.shape[2] == 4 else {}
    tifffile.imwrite(path, pixels, photometric="rgb", **extra)
    path.with_suffix(".tfw").write_text("2\n0\n0\n-2\n101\n207\n")
    return path


@pytest.mark.parametrize(("dtype", "factor"), [(np.uint8, 257), (np.uint16, 1)])
def test_points_take_the_pixel_under_them_with_near_infrared(site, dtype, factor):
    pixels = np.random.default_rng(7).integers(0, np.iinfo(dtype).max, (4, 5, 4), dtype)
    source = site.cloud([[100.01, 207.99, 0], [105, 203, 0], [109.99, 200.01, 0], [111, 203, 0]])
    assert "1 outside the image" in site.run(colorize(photo_with_world_file(site, pixels)), source)
    found = laspy.read(site.out / "coloured.laz")
    expected = [*(pixels[[0, 2, 3], [0, 2, 4]].astype(int) * factor).tolist(), [0] * 4]
    assert np.column_stack([found.red, found.green, found.blue, found.nir]).tolist() == expected
    assert found.point_format.id == 8


def test_a_photo_that_misses_the_tile_or_has_no_place_is_an_error(site):
    photo = photo_with_world_file(site, np.zeros((4, 5, 3), np.uint8))
    source = site.cloud([[0, 0, 0]])
    assert "no point lies on the image" in site.run(colorize(photo), source, status=1)
    photo.with_suffix(".tfw").unlink()
    assert "no georeferencing" in site.run(colorize(photo), source, status=1)
    assert not list(site.out.glob("*"))


def test_real_orthophotos_give_gdals_samples_and_another_crs_is_refused(site):
    rasterio = pytest.importorskip("rasterio")
    photo = public("tiles/test_data_irc.tif")
    with rasterio.open(photo) as raster:
        west, south, east, north = raster.bounds
        xy = np.random.default_rng(8).uniform([west, south], [east, north], (500, 2)).round(2)
        xyz = np.column_stack([xy + 0.003, np.zeros(len(xy))])
        expected = np.array(list(raster.sample(xyz[:, :2], 1, masked=False)))[:, 0]
    site.run(colorize(photo, bands=["nir"]), site.cloud(xyz, scale=0.001, epsg=2154))
    found = laspy.read(site.out / "coloured.laz").nir
    assert np.mean(found > 0) > 0.9
    np.testing.assert_array_equal(found[found > 0], 257 * expected[found > 0].astype(int))
    assert "EPSG:32631" in site.run(colorize(photo), site.cloud(xyz, epsg=32631), status=1)


def test_points_that_a_formula_moves_stay_on_the_raster(site):
    move = {"op": "expr", "column": "x", "formula": "x + 20"}
    counts = RASTERIZE | {"binmode": True, "statistic": "count"}
    assert raster_of(site, site.cloud([[1, 1, 0], [7, 3, 0]]), move, counts).sum() == 2


def test_colours_of_8_bits_are_replaced_in_their_own_type(site):
    photo = photo_with_world_file(site, np.full((4, 5, 3), 200, np.uint8))
    (source := site.folder / "a.csv").write_text("x,y,z,r,g,b\n105,203,0,1,2,3\n0,0,0,1,2,3\n")
    site.run(colorize(photo), source)
    assert laspy.read(site.out / "coloured.laz").green.tolist() == [200 * 257, 2 * 257]
