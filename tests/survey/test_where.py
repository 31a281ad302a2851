"""points.filter, and `where` on readers, compute steps and writers."""

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site, xyz_of
from programs import needs_pdal, onepath, public

FEATURES = {"op": "points.features", "k": 6, "features": ["normal_z", "neighbor_distance"]}


def keep(where):
    return {"op": "points.filter", "where": where}


@pytest.fixture
def source(site):
    random = np.random.default_rng(1)
    count = 3000
    return site.cloud(
        random.uniform(0, 40, (count, 3)) + np.array([7e5, 6e6, 0]),
        classification=random.integers(1, 4, count),
        intensity=random.integers(0, 60000, count),
        gps_time=np.arange(count, dtype=float),
        echo=random.normal(size=count).astype("f4"),
    )


def assert_same_records(found, expected):
    for name in expected.array.dtype.names:
        np.testing.assert_array_equal(found.array[name], expected.array[name], name)


def test_filters_in_a_row_keep_every_attribute(site, source):
    cloud = laspy.read(source)
    found = site.apply(source, keep("Classification != 2"), keep("(z > 9.5) & (echo < 1)"))
    wanted = (cloud.classification != 2) & (cloud.z > 9.5) & (cloud.echo < 1)
    assert 0 < wanted.sum() < len(wanted)
    assert_same_records(found.points, cloud.points[wanted])
    assert found.header.mins[2] == np.min(cloud.z[wanted])


@pytest.mark.parametrize(("where", "count"), [("z < -1", 0), ("1", 3000), ("gps_time == 7", 1)])
def test_a_filter_may_keep_none_or_all(site, source, where, count):
    found = site.apply(source, keep(where), FEATURES)
    assert len(found) == len(found.normal_z) == count


def test_points_that_fail_are_nobodys_neighbour_and_get_zero(site, source):
    cloud = laspy.read(source)
    chosen = cloud.classification == 2
    alone = site.apply(source, keep("classification == 2"), FEATURES)
    found = site.apply(source, FEATURES | {"where": "classification == 2"})
    assert_same_records(found.points, cloud.points)
    xyz = xyz_of(cloud)[chosen]
    distances = np.sort(np.linalg.norm(xyz[:, None] - xyz, axis=2))[:, 5]
    np.testing.assert_allclose(found.neighbor_distance[chosen], distances, rtol=1e-6)
    np.testing.assert_array_equal(found.normal_z[chosen], alone.normal_z)
    assert not found.normal_z[~chosen].any()


def test_points_that_fail_keep_their_values(site, source):
    cloud = laspy.read(source)
    step = {"op": "expr", "column": "classification", "formula": "intensity", "where": "$low"}
    assert "does not fit" in site.run(
        {"params": {"low": 1}, "steps": [READ, step, WRITE]}, source, status=1
    )
    step["where"] = "intensity < $low"
    site.run({"params": {"low": 256}, "steps": [READ, step, WRITE]}, source)
    found = laspy.read(site.out / source.name)
    expected = np.where(cloud.intensity < 256, cloud.intensity, cloud.classification)
    np.testing.assert_array_equal(found.classification, expected)


def test_a_step_drops_only_points_that_it_was_given(site, source):
    cloud = laspy.read(source)
    double = {"op": "expr", "column": "twice", "formula": "2 * gps_time"}
    thin = {"op": "points.decimate", "step": 3, "where": "classification == 1"}
    found = site.apply(source, keep("gps_time >= 10"), double, thin, FEATURES)
    wanted = np.array(cloud.gps_time >= 10)
    rows = np.flatnonzero(wanted & (cloud.classification == 1))
    wanted[np.delete(rows, np.s_[::3])] = False
    assert_same_records(found.points, cloud.points[wanted])
    np.testing.assert_array_equal(found.twice, 2 * cloud.gps_time[wanted])


def test_a_writer_leaves_points_out_and_passes_all_on(site, source):
    cloud = laspy.read(source)
    ground = WRITE | {"path": "ground.laz", "where": "classification == 2"}
    site.run([READ | {"where": "z < 30"}, ground, WRITE], source)
    low = np.array(cloud.z < 30)
    assert_same_records(laspy.read(site.out / source.name).points, cloud.points[low])
    assert_same_records(
        laspy.read(site.out / "ground.laz").points, cloud.points[low & (cloud.classification == 2)]
    )


def test_where_follows_a_sweep(site, source):
    writer = WRITE | {"path": "{c}.las", "where": "classification == $c"}
    site.run({"sweep": {"c": [1, 2, 3]}, "steps": [READ, writer]}, source)
    cloud = laspy.read(source)
    for value in (1, 2, 3):
        found = laspy.read(site.out / f"{value}.las")
        assert_same_records(found.points, cloud.points[cloud.classification == value])


def test_only_what_is_used_travels(tmp_path):
    site = Site(tmp_path, "sim")
    source = site.cloud(np.arange(3 << 16).reshape(-1, 3), classification=2, wide=1.0)
    site.apply(source, keep("classification == 2"), keep("z >= 0"))
    (job,) = site.report["jobs"]
    assert (job["uploads"], job["downloads"]) == (1, 1)
    assert site.report["transfers"]["total_upload_mb"] == pytest.approx(5 / 16, abs=0.01)
    assert site.report["transfers"]["total_download_mb"] == pytest.approx(4 / 16, abs=0.01)


@pytest.mark.parametrize(
    ("step", "status", "words"),
    [
        (FEATURES | {"where": "z >"}, 2, "the 'where' of points.features"),
        (FEATURES | {"where": "hight > 2"}, 1, "hight"),
        ({"op": "points.select", "drop": "echo", "where": "1"}, 2, "does not take 'where'"),
        ({"op": "points.filter"}, 2, "needs 'where'"),
        (keep("z * 1j"), 1, "complex"),
    ],
)
def test_faults_are_named(site, source, step, status, words):
    assert words in site.refusal(source, step, status=status)


def test_where_is_refused_on_other_kinds(tmp_path):
    done = onepath("apply", "image.sample", "expr:formula=x,where=x", "-o", tmp_path, status=2)
    assert "'where' does not apply to the kind 'image'" in done.stderr


@needs_pdal
def test_the_same_points_as_pdal(site):
    source = public("tiles/autzen_trim.laz")
    found = site.apply(source, keep("(classification == 2) & (z >= 420.01) | (intensity < 9)"))
    expression = "(Classification == 2 && Z >= 420.01) || Intensity < 9"
    expected = site.pdal_apply(source, {"type": "filters.expression", "expression": expression})
    assert len(expected) > 1000
    np.testing.assert_array_equal(xyz_of(found), xyz_of(expected))
