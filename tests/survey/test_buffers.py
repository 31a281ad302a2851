"""points.read: what it decodes, and the points that it borrows from neighbouring tiles."""

import struct
from itertools import product

import laspy
import numpy as np
import pytest
import tifffile

from clouds import READ, WRITE, xyz_of
from programs import public

CORNER = np.array([650_000, 6_860_000, 0])
SIDE = 20
BUFFERED = READ | {"buffer": 4}
FEATURES = {"op": "points.features", "k": 8, "features": ["eigenvalue_1", "normal_x", "planarity"]}
DESCRIBE = [BUFFERED, FEATURES, WRITE]
HEADER_BOUNDS = 179  # the offset of max x, min x, max y and min y


def square(east, north):
    """Points on a coarse lattice, so that many distances are equal."""
    rng = np.random.default_rng([east, north])
    xy = rng.permutation(np.mgrid[:SIDE, :SIDE].reshape(2, -1).T) + SIDE * np.array([east, north])
    return np.column_stack([xy, rng.integers(0, 2, len(xy))]) + CORNER


def write_grid(site, columns=3, rows=3):
    """The order of the names is not that of the places."""
    for east, north in product(range(columns), range(rows)):
        site.cloud(square(east, north), f"tiles/{'cabd'[north]}{east}.laz", epsg=2154)
    return site.folder / "tiles"


def overwrite(path, offset, data):
    content = bytearray(path.read_bytes())
    content[offset : offset + len(data)] = data
    path.write_bytes(content)


def readings(site):
    return [job["steps"][0]["result"] for job in site.report["jobs"] if job["status"] == "ok"]


def outputs(site):
    return {path.name: path.read_bytes() for path in site.out.iterdir()}


def assert_as_merged(site, tiles, step=FEATURES):
    """The outputs have the tiles' own points, with the features of all tiles in one file."""
    paths = sorted(tiles.iterdir())
    sources = [laspy.read(path) for path in paths]
    parts = [laspy.read(site.out / path.name) for path in paths]
    for source, part in zip(sources, parts, strict=True):
        for name in source.point_format.dimension_names:
            np.testing.assert_array_equal(part[name], source[name], name)
    classes = np.hstack([source.classification for source in sources])
    merged = site.cloud(np.vstack([xyz_of(s) for s in sources]), classification=classes)
    whole = site.apply(merged, step)
    for name in whole.point_format.extra_dimension_names:
        np.testing.assert_array_equal(np.hstack([part[name] for part in parts]), whole[name], name)


def test_tiles_get_the_features_of_the_merged_cloud_ties_included(site):
    tiles = write_grid(site)
    assert "warning" not in site.run(DESCRIBE, *sorted(tiles.iterdir(), reverse=True))
    assert_as_merged(site, tiles)


def test_a_tile_borrows_just_the_points_within_the_buffer(site):
    tiles = write_grid(site)
    site.run([READ | {"buffer": 2.5, "neighbors": "tiles"}, FEATURES, WRITE], tiles / "a1.laz")
    xy = np.vstack([square(*place) for place in product(range(3), repeat=2)])[:, :2] - CORNER[:2]
    within = ((xy >= SIDE - 2.5) & (xy <= 2 * SIDE + 2.5)).all(axis=1)
    assert site.result("points.read")["borrowed"] == within.sum() - SIDE**2
    assert site.result("points.read")["neighbors"] == 8


def test_a_buffer_of_zero_is_none(site):
    tiles = write_grid(site, 2, 1)
    site.run([READ, FEATURES, WRITE], tiles)
    alone = outputs(site)
    site.run([READ | {"buffer": 0, "neighbors": "tiles"}, FEATURES, WRITE], tiles)
    assert outputs(site) == alone
    site.run(DESCRIBE, tiles)
    assert outputs(site) != alone


@pytest.mark.parametrize("threads", ["1", "2", "8"])
def test_a_batch_decodes_each_tile_once(site, threads):
    site.run(DESCRIBE, write_grid(site, 4, 4), "--threads", threads)
    assert sum(reading["files_decoded"] for reading in readings(site)) == 16


def test_outputs_do_not_depend_on_how_the_batch_is_run(site):
    tiles = write_grid(site)
    site.run(DESCRIBE, tiles, "--threads", "1")
    expected = outputs(site)

    site.run([BUFFERED | {"neighbor_memory": 0}, FEATURES, WRITE], tiles, "--threads", "8")
    assert outputs(site) == expected
    site.run([BUFFERED | {"neighbor_memory": 0}, FEATURES, WRITE], tiles, "--jobs", "1")
    assert sum(reading["files_decoded"] for reading in readings(site)) == 4 * 4 + 4 * 6 + 9
    assert outputs(site) == expected

    for path in site.out.iterdir():
        path.unlink()
    site.run(DESCRIBE, tiles, "--shard", "1/2")
    assert len(outputs(site)) == 4
    site.run(DESCRIBE, tiles, "--skip-existing")
    assert outputs(site) == expected

    (site.out / "a1.laz").unlink()
    site.run([BUFFERED | {"neighbors": ["tiles"]}, FEATURES, WRITE], tiles / "a1.laz")
    assert outputs(site) == expected


def test_neighbours_may_differ_in_grid_format_and_columns(site):
    classes = np.arange(SIDE**2) % 3
    site.cloud(square(0, 0), "tiles/a.laz", classification=classes, range=np.float32(1))
    site.cloud(square(1, 0), "tiles/b.las", scale=0.5, point_format=0, classification=classes)
    site.cloud(
        square(0, 1), "tiles/c.laz", point_format=3, classification=classes, range=np.int8(2)
    )
    site.cloud(square(1, 1), "tiles/d.laz", point_format=8, classification=classes)
    step = FEATURES | {"where": "classification > 0", "features": ["neighbor_distance"]}
    assert "warning" not in site.run([BUFFERED, step, WRITE], site.folder / "tiles")
    assert_as_merged(site, site.folder / "tiles", step)


def test_a_column_that_a_neighbour_lacks_is_zero_and_another_type_is_converted(site):
    own = site.cloud(square(1, 0), "tiles/a.laz", range=np.float32(1))
    site.cloud(square(0, 0), "tiles/b.laz")
    site.cloud(square(2, 0), "tiles/c.laz", range=np.int8(2))
    read = BUFFERED | {"neighbors": "tiles"}
    for value, columns in ((0, 4), (2, 5)):
        site.run([read, {"op": "points.filter", "where": f"range == {value}"}, WRITE], own)
        assert site.result("points.filter")["kept"] == columns * SIDE


def test_a_finer_neighbour_is_rounded_with_a_warning(site):
    site.cloud(square(0, 0), "tiles/a.laz")
    site.cloud(square(1, 0) + 0.004, "tiles/b.laz", scale=0.001)
    errors = site.run(DESCRIBE, site.folder / "tiles")
    assert "b.laz has other scales or offsets, so its x, y, z had to be rounded" in errors
    assert "a.laz has other" not in errors


def test_mixed_crss_are_refused(site):
    tiles = write_grid(site, 2, 1)
    site.cloud(square(2, 0), "tiles/utm.laz", epsg=32631)
    errors = site.run(DESCRIBE, tiles, status=1)
    assert "utm.laz has another CRS: EPSG:32631, not EPSG:2154" in errors
    assert readings(site) == []


def test_a_neighbour_without_a_crs_lends_with_a_warning(site):
    tiles = write_grid(site, 1, 1)
    site.cloud(square(1, 0), "tiles/plain.laz")
    assert "plain.laz states a CRS" in site.run(DESCRIBE, tiles)
    assert_as_merged(site, tiles)


def test_a_truncated_tile_fails_only_the_jobs_around_it(site):
    tiles = write_grid(site, 4, 1)
    (tiles / "c0.laz").write_bytes((tiles / "c0.laz").read_bytes()[:-200])
    site.run(DESCRIBE, tiles, status=1)
    assert sorted(outputs(site)) == ["c2.laz", "c3.laz"]
    assert "the neighbour" in site.report["jobs"][1]["error"]
    assert "c0.laz" in site.report["jobs"][1]["error"]


def test_a_file_with_no_header_fails_alone_and_the_others_warn(site):
    tiles = write_grid(site, 2, 1)
    (tiles / "empty.laz").touch()
    assert site.run(DESCRIBE, tiles, status=1).count("nothing is borrowed from") == 2
    (tiles / "empty.laz").unlink()
    assert_as_merged(site, tiles)


def test_a_tile_with_no_points_lends_and_borrows_none(site):
    tiles = write_grid(site, 2, 1)
    site.cloud([], "tiles/sea.laz")
    assert "warning" not in site.run(DESCRIBE, tiles)
    assert_as_merged(site, tiles)


@pytest.mark.parametrize("bounds", [(0, 0, 0, 0), (7e5, 6e5, 7e6, 6e6), (np.nan,) * 4])
def test_a_header_may_claim_nothing_or_too_much(site, bounds):
    tiles = write_grid(site, 3, 1)
    overwrite(tiles / "c1.laz", HEADER_BOUNDS, struct.pack("<4d", *bounds))
    assert "warning" not in site.run(DESCRIBE, tiles)
    assert_as_merged(site, tiles)


def test_a_header_that_claims_too_little_gets_a_warning(site):
    tiles = write_grid(site, 2, 1)
    overwrite(tiles / "c0.laz", HEADER_BOUNDS, struct.pack("<d", CORNER[0] + 5))
    assert "this tile has points outside the bounds in its header" in site.run(DESCRIBE, tiles)


def test_a_copy_of_the_tile_among_its_neighbours_gets_a_warning(site):
    tiles = write_grid(site, 1, 1)
    site.cloud(square(0, 0), "tiles/copy.laz", epsg=2154)
    assert "if it is a copy or an output" in site.run(DESCRIBE, tiles)


def test_only_neighbourhoods_past_a_side_with_a_neighbour_get_a_warning(site):
    tiles = write_grid(site, 2, 1)
    wide = {"op": "points.features", "radius": 3}
    assert "buffer" in site.run([READ | {"buffer": 1}, wide, WRITE], tiles)
    assert "buffer" not in site.run([READ | {"buffer": 3.5}, wide, WRITE], tiles)


@pytest.mark.parametrize("shore", [(13.7, 20), (20, 24.2), (16.5, 22.5)])
def test_rasters_join_where_the_points_stop_short_of_the_edge(site, shore):
    for name, (west, east) in {"a": (0, shore[0]), "b": (shore[1], 39)}.items():
        x, y = np.meshgrid(np.linspace(west, east, 15), np.linspace(0, SIDE, 15))
        site.cloud(np.column_stack([x.ravel(), y.ravel(), x.ravel()]) + CORNER, f"tiles/{name}.laz")
    raster = {"op": "points.rasterize", "resolution": 1, "statistic": "count"}
    write = {"op": "image.write", "path": "{stem}.tif"}
    site.run([READ | {"buffer": 2}, raster, write], site.folder / "tiles")
    for name, west, east in (("a", 0, 20), ("b", 20, 39)):
        with tifffile.TiffFile(site.out / f"{name}.tif") as image:
            assert image.pages[0].tags["ModelTiepointTag"].value[3] == CORNER[0] + west
            assert image.pages[0].shape[:2] == (SIDE, east - west)


@pytest.mark.parametrize(
    ("params", "status", "message"),
    [
        ({"neighbors": "tiles"}, 2, '"neighbors" needs "buffer"'),
        ({"buffer": -1}, 2, "buffer"),
        ({"buffer": 1, "neighbors": "tlies"}, 1, "tlies, which does not exist"),
        ({"buffer": 1, "neighbors": "bare"}, 1, "bare, which holds no LAS or LAZ file"),
    ],
)
def test_bad_parameters_are_named(site, params, status, message):
    (site.folder / "bare").mkdir()
    assert message in site.run([READ | params, WRITE], write_grid(site, 1, 1), status=status)


def test_a_buffer_is_refused_in_degrees_and_for_text(site):
    degrees = site.cloud([[2, 48, 0]], scale=1e-6, epsg=4326)
    assert "allow_degrees" in site.run([BUFFERED, WRITE], degrees, status=1)
    site.run([BUFFERED | {"allow_degrees": True}, WRITE], degrees)
    (site.folder / "in.xyz").write_text("1 2 3\n")
    assert "a buffer needs LAS" in site.run([BUFFERED, WRITE], site.folder / "in.xyz", status=1)


def test_only_the_layers_that_steps_read_are_decoded(site):
    noise = np.random.default_rng(0).integers(0, 30, SIDE**2)
    columns = dict.fromkeys(("intensity", "classification", "red"), noise)
    source = site.cloud(square(0, 0), "in.laz", point_format=7, **columns)
    layers = []
    for step in (FEATURES, FEATURES | {"where": "intensity + classification > 0"}):
        site.run([READ, step, WRITE], source)
        layers.append(site.result("points.read")["layers_decoded"])
    assert layers == [2, 4]  # x with y, and z; then two more


def test_a_folder_is_not_searched_for_text_that_is_read_when_named(site):
    tiles = write_grid(site, 1, 1)
    for name in ("d.XYZ", "e.txt", "f.csv"):
        (tiles / name).write_text("1 2 3\n4 5 6\n")
    np.save(tiles / "g.npy", [[1.0, 2, 3], [4, 5, 6]])
    write = WRITE | {"path": "{stem}.las"}
    site.run([READ, write], tiles)
    assert sorted(outputs(site)) == ["c0.las", "d.las"]
    site.run([READ, write], tiles / "e.txt", tiles / "f.csv", tiles / "g.npy")
    for stem in "efg":
        np.testing.assert_allclose(
            xyz_of(laspy.read(site.out / f"{stem}.las")), [[1, 2, 3], [4, 5, 6]]
        )


def test_real_tiles_get_the_features_of_their_block(site):
    step = {"op": "points.features"}
    site.run([READ | {"buffer": 10}, step, WRITE], public("ign-block"))
    assert sum(reading["files_decoded"] for reading in readings(site)) == 6
    assert_as_merged(site, public("ign-block"), step)
