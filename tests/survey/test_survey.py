"""examples/survey.json, from raw tiles to its three outputs."""

import json
from itertools import product

import laspy
import numpy as np
import pytest

from clouds import Site, xyz_of
from programs import EXAMPLES, needs_pdal, public, run

SURVEY = json.loads((EXAMPLES / "survey.json").read_text())
CORNER = np.array([650_000, 6_860_000, 0])
ROOF = 6


def terrain(x, y):
    return 100 + 0.05 * x + 0.5 * np.sin(y / 9)


@pytest.fixture(scope="module")
def land():
    """80 m square, with a house across the point where its four tiles meet, and two birds."""
    x, y = np.random.default_rng(0).integers(0, 8000, (2, 30_000)) / 100
    is_roof = (abs(x - 40) < 5) & (abs(y - 40) < 4)
    xyz = np.column_stack([x, y, terrain(x, y) + ROOF * is_roof])
    return np.vstack([xyz, [[39, 20, 170], [70, 41, 60]]])


def write_tiles(site, land):
    for east, north in product((0, 1), repeat=2):
        inside = ((land[:, 0] >= 40) == east) & ((land[:, 1] >= 40) == north)
        site.cloud(land[inside] + CORNER, f"tiles/{east}{north}.laz", epsg=2154)
    return site.folder / "tiles"


def mosaic(site, suffix):
    pieces = [[site.raster(f"{e}{n}_{suffix}.tif") for e in "01"] for n in "10"]
    return np.block(pieces)


def test_tiles_give_what_the_whole_would(site, land):
    tiles = write_tiles(site, land)
    site.run(SURVEY, tiles)
    parts = [laspy.read(site.out / path.name) for path in sorted(tiles.iterdir())]
    xyz = np.vstack([xyz_of(laspy.read(path)) for path in sorted(tiles.iterdir())])
    site.run(SURVEY, site.cloud(xyz, "whole.laz", epsg=2154))
    whole = laspy.read(site.out / "whole.laz")

    assert len(whole) == len(land) - 2
    x, y, z = (xyz_of(whole) - CORNER).T
    is_roof = z - terrain(x, y) > 1
    np.testing.assert_array_equal(whole.classification, np.where(is_roof, 1, 2))
    np.testing.assert_allclose(whole.height_above_ground, ROOF * is_roof, atol=0.4)
    for name in ("classification", *whole.point_format.extra_dimension_names):
        np.testing.assert_array_equal(np.hstack([part[name] for part in parts]), whole[name], name)

    model = mosaic(site, "dtm")
    north, east = np.mgrid[79.5:0:-1, 0.5:80]
    np.testing.assert_allclose(model, terrain(east, north), atol=0.4)
    np.testing.assert_allclose(model, site.raster("whole_dtm.tif"), atol=1e-4)
    shade = site.raster("whole_hillshade.tif").astype(int)
    assert abs(mosaic(site, "hillshade") - shade).max() <= 1


def test_a_device_takes_one_upload_and_one_download_a_tile(site, land):
    tiles = write_tiles(site, land)
    site.backend = "sim" if site.backend == "cpu" else site.backend
    site.run(SURVEY, tiles)
    assert [(job["uploads"], job["downloads"]) for job in site.report["jobs"]] == [(1, 1)] * 4
    on_cpu = Site(site.folder / "cpu")
    on_cpu.folder.mkdir()
    on_cpu.run(SURVEY, tiles)
    for path in on_cpu.out.iterdir():
        assert (site.out / path.name).read_bytes() == path.read_bytes(), path.name


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tile_with_next_to_nothing_does_not_stop_the_survey(site, land, count):
    tiles = write_tiles(site, land)
    site.cloud(
        CORNER + [[500, 0, 0], [540, 40, 0]][:count] if count else [], "tiles/sea.laz", epsg=2154
    )
    site.run(SURVEY, tiles)
    assert len(laspy.read(site.out / "sea.laz")) == 0


@needs_pdal
def test_the_rasters_of_real_tiles_join_and_peers_open_them(site):
    rasterio = pytest.importorskip("rasterio")
    site.run(SURVEY, public("ign-block"))
    for suffix in ("dtm", "hillshade"):
        covered = np.zeros((100, 150), int)
        for path in site.out.glob(f"*_{suffix}.tif"):
            with rasterio.open(path) as raster:
                assert raster.crs.to_epsg() == 2154
                assert raster.read_masks().all()
                corner = np.tile([770_500, 6_277_500], 2)
                west, south, east, north = (raster.bounds - corner).astype(int)
            assert min(west, south, 150 - east, 100 - north) >= 0
            covered[south:north, west:east] += 1
        assert (covered == 1).all()
    for path in site.out.glob("*.laz"):
        summary = json.loads(run("pdal", "info", "--dimensions", "Z", path).stdout)
        assert summary["stats"]["statistic"][0]["count"] == len(laspy.read(path))
