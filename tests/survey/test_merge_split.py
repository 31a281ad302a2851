"""points.merge and points.split."""

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site, xyz_of

CORNER = np.array([700_000, 6_000_000, 0])


def scattered(count, seed=1):
    return np.random.default_rng(seed).uniform(0, 40, (count, 3))


def merge(site, *sources, status=0):
    """Gives stderr."""
    readers = [READ | {"id": f"in{i}", "path": str(path)} for i, path in enumerate(sources)]
    joined = {"op": "points.merge", "inputs": [reader["id"] for reader in readers]}
    return site.run([*readers, joined, WRITE | {"path": "all.las"}], status=status)


def merged(site):
    return laspy.read(site.out / "all.las")


def stacked(*sources):
    return np.vstack([xyz_of(laspy.read(source)) for source in sources])


def with_offsets(path, xyz, offsets):
    header = laspy.LasHeader(point_format=6)
    header.scales, header.offsets = [0.01] * 3, offsets
    cloud = laspy.LasData(header)
    cloud.x, cloud.y, cloud.z = xyz.T
    cloud.write(path)
    return path


def test_merged_clouds_keep_every_value(site):
    a = {"intensity": [1, 2, 3], "kind": np.array([0, 9, 255], "u1"), "echo": np.float32(0.5)}
    b = {"intensity": [4, 5], "kind": np.array([-128, 7], "i1"), "label": 2**62 + 1}
    sources = [
        site.cloud(scattered(3) + CORNER, "a.las", scale=0.01, epsg=2154, classification=2, **a),
        site.cloud([], "empty.las", scale=1e-7, epsg=2154),
        site.cloud(
            scattered(2, 2) + CORNER + 500, "b.laz", scale=[0.025, 0.001, 0.01], epsg=2154, **b
        ),
    ]
    assert "warning" not in merge(site, *sources)
    found = merged(site)
    assert found.header.scales.tolist() == [0.005, 0.001, 0.01]
    np.testing.assert_allclose(xyz_of(found), stacked(*sources), rtol=0, atol=1e-8)
    assert found.intensity.tolist() == [1, 2, 3, 4, 5]
    assert list(found.classification) == [2, 2, 2, 0, 0]
    assert (found.kind.dtype, found.kind.tolist()) == (np.int16, [0, 9, 255, -128, 7])
    assert found.echo.tolist() == [0.5, 0.5, 0.5, 0, 0]
    assert found.label.tolist() == [0, 0, 0, 2**62 + 1, 2**62 + 1]
    (keys,) = found.header.vlrs.get("GeoKeyDirectoryVlr")
    assert keys.geo_keys[-1].value_offset == 2154


def test_branches_of_one_file_merge(site):
    source = site.cloud(scattered(2000), gps_time=np.arange(2000))
    steps = [
        READ | {"id": "in"},
        {"op": "points.decimate", "id": "odd", "step": 2, "offset": 1},
        {"op": "points.decimate", "id": "even", "step": 2, "inputs": "in"},
        {"op": "points.merge", "inputs": ["odd", "even"]},
        {"op": "points.decimate", "step": 3},
        WRITE | {"path": "all.las"},
    ]
    site.run(steps, source)
    rows = np.r_[1:2000:2, 0:2000:2][::3]
    assert merged(site).points.array.tobytes() == laspy.read(source).points.array[rows].tobytes()


def test_the_offset_moves_where_int32_needs_it(site):
    near = site.cloud(scattered(9), "a.las")
    far = site.cloud(scattered(9) + 4e7, "b.las")
    merge(site, near, far)
    np.testing.assert_allclose(xyz_of(merged(site)), stacked(near, far), rtol=0, atol=1e-7)
    too_far = site.cloud(scattered(9) + 5e7, "c.las")
    assert "more in x than int32 holds" in merge(site, near, too_far, status=1)


def test_grids_that_never_meet_are_rounded_with_a_warning(site):
    a = site.cloud(scattered(50), "a.las")
    b = with_offsets(site.folder / "b.las", scattered(50), [np.pi, 0, 0.005])
    assert "rounding x to 0.01\n" in merge(site, a, b)
    errors = np.abs(xyz_of(merged(site)) - stacked(a, b)).max(axis=0)
    assert (errors < [0.005, 1e-9, 1e-9]).all()


def test_mixed_crs_and_types_are_named(site):
    def one_point(name, **more):
        return site.cloud([1, 2, 3], f"{name}.las", **more)

    france = one_point("france", epsg=2154, label=np.uint64(1))
    message = merge(site, france, one_point("utm", epsg=32631), status=1)
    assert all(words in message for words in ("2154", "32631", '"crs" on points.read'))
    assert "both forms of 'label'" in merge(site, france, one_point("b", label=-1), status=1)
    assert "input 2 has no CRS" in merge(site, france, one_point("nowhere"))


def parts_of(site, source, *splits, reader=READ):
    """The rows in each file, which are the points' times."""
    steps = [{"op": "points.split", **split} for split in splits]
    site.run([reader, *steps, WRITE | {"path": "{stem}/{part}.las"}], source)
    return {
        path.stem: np.array(laspy.read(path).gps_time, int).tolist()
        for path in site.out.glob("*/*.las")
    }


def rows_by_name(numbers):
    rows = {}
    for row, each in enumerate(numbers.astype(int).tolist()):
        rows.setdefault("_".join(map(str, each)), []).append(row)
    return rows


@pytest.mark.parametrize(
    ("split", "numbers_of"),
    [
        ({"length": 20}, lambda tenths: tenths // 200 * 20),
        ({"length": 20, "origin": [3, -1]}, lambda t: (t - [30, -10]) // 200 * 20 + [3, -1]),
        ({"length": 14.7}, lambda tenths: tenths // 147),
        ({"length": 20, "origin": "first_point"}, lambda tenths: (tenths - tenths[0]) // 200),
    ],
    ids=["corners", "origin", "fraction", "first point"],
)
def test_split_by_a_grid(site, split, numbers_of):
    tenths = np.random.default_rng(2).integers(-200, 200, (2000, 3))
    source = site.cloud(tenths / 10, scale=0.1, gps_time=np.arange(2000))
    assert parts_of(site, source, split) == rows_by_name(numbers_of(tenths[:, :2]))


def test_splits_in_a_row_join_their_names(site):
    xyz, strips = scattered(300).round(2), np.arange(300, dtype="f4") % 3 - 1
    source = site.cloud(xyz, gps_time=np.arange(300), strip=strips, classification=2)
    found = parts_of(
        site, source, {"column": "Classification"}, {"column": "strip"}, {"length": 30}
    )
    assert found == rows_by_name(np.column_stack([np.full(300, 2), strips, xyz[:, :2] // 30 * 30]))


def test_borrowed_points_are_in_no_part(site):
    site.cloud([[1, 1, 0], [9, 1, 0]], "tiles/a.las", gps_time=[0, 1])
    site.cloud([[11, 1, 0], [19, 1, 0]], "tiles/b.las", gps_time=[2, 3])
    found = parts_of(site, site.folder / "tiles", {"length": 10}, reader=READ | {"buffer": 5})
    assert found == {"0_0": [0, 1], "10_0": [2, 3]}
    assert len(list(site.out.glob("*/*"))) == 2


@pytest.mark.parametrize(
    ("split", "status", "words"),
    [
        ({"column": "gps_time"}, 1, "no whole number"),
        ({"column": "intensity", "length": 5}, 2, "length"),
        ({"origin": "middle"}, 2, "first_point"),
        ({}, 1, "allow_degrees"),
    ],
)
def test_faults_of_split_are_named(tmp_path, split, status, words):
    site = Site(tmp_path)
    source = site.cloud([1, 2, 3], epsg=4326, gps_time=0.5)
    assert words in site.refusal(source, {"op": "points.split", **split}, status=status)


@pytest.mark.parametrize("order", [1, -1])
def test_scan_angles_of_old_and_new_formats_become_one_column(site, order):
    old = site.cloud([[0, 0, 0]], "old.las", point_format=1, scan_angle_rank=-12)
    new = site.cloud([[1, 0, 0]], "new.las", scan_angle=4833)
    merge(site, *[old, new][::order])
    found = merged(site)
    assert not list(found.point_format.extra_dimension_names)
    assert found.scan_angle.tolist() == [-2000, 4833][::order]


def test_colours_of_8_bits_are_widened_among_those_of_16(site):
    (table := site.folder / "a.csv").write_text("x,y,z,red,green,blue\n1,1,1,255,1,0\n")
    merge(site, site.cloud([[0, 0, 0]], point_format=7, red=300), table)
    assert (merged(site).red.tolist(), merged(site).green.tolist()) == ([300, 65535], [0, 257])


def test_two_types_of_time_get_a_warning(site):
    cloud = laspy.read(week := site.cloud([[0, 0, 0]]))
    cloud.header.global_encoding.gps_time_type = laspy.header.GpsTimeType.STANDARD
    cloud.write(standard := site.folder / "standard.las")
    assert "mix GPS week time and standard time" in merge(site, week, standard)


def test_a_split_leaves_no_point_without_a_part(site):
    step = {"op": "points.split", "where": "z > 0"}
    assert "where" in site.refusal(site.cloud([[0, 0, 0]]), step, status=2)
