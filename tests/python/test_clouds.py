"""Point operators as functions."""

import pickle

import laspy
import numpy as np
import pytest
import scipy.spatial

import programs
from clouds import write_cloud
from package import onepath


def stacked(cloud):
    return np.column_stack([cloud[axis] for axis in "xyz"])


def test_features_of_map_coordinates_are_the_commands_to_the_bit(xyz, on_backend, tmp_path):
    source = write_cloud(tmp_path / "in.las", xyz)
    options = ["-o", tmp_path / "out.las", "--backend", on_backend]
    programs.onepath("apply", "points.features", source, *options)
    expected = laspy.read(tmp_path / "out.las")
    found = onepath.points.features(xyz, k=20)
    assert isinstance(found, dict)
    assert np.shares_memory(found["y"], xyz)
    for name in ("normal_x", "normal_z", "planarity"):
        np.testing.assert_allclose(found[name], expected[name], atol=2e-6)


def test_coordinates_of_no_grid_keep_their_precision(on_backend):
    xyz = np.random.default_rng(2).random((5000, 3)) * 10 + [651000, 6862000, 0]
    found = onepath.points.features(xyz, k=8, features="neighbor_distance")
    distances, _ = scipy.spatial.KDTree(xyz).query(xyz, 8)
    np.testing.assert_allclose(found["neighbor_distance"], distances[:, -1], atol=4e-7)

    kept = onepath.points.filter(found, "z > 3")
    kept = onepath.points.decimate(kept, step=2)
    np.testing.assert_array_equal(stacked(kept), xyz[xyz[:, 2] > 3][::2])
    moved = onepath.points.transform(xyz, translate=[0.5, 0, 0])
    np.testing.assert_allclose(stacked(moved), xyz + np.array([0.5, 0, 0]), rtol=0, atol=1e-7)


@pytest.mark.parametrize("count", [0, 1, 2, 257])
def test_a_cloud_of_any_size(xyz, on_backend, count):
    found = onepath.points.features(xyz[:count])
    assert found["normal_z"].shape == found["x"].shape == (count,)


def test_columns_come_as_a_dict_or_as_records_of_any_strides(xyz, on_backend):
    records = np.zeros(len(xyz), [("flag", "u1"), ("x", "f8"), ("y", "f8"), ("z", "f4")])
    records["x"], records["y"], records["z"] = xyz.T
    records["flag"] = np.arange(len(xyz)) % 3
    columns = {name: records[name] for name in records.dtype.names} | {
        "is_odd": records["flag"] == 1
    }
    for given in (records, columns):
        kept = onepath.points.filter(given, "flag == 1")
        np.testing.assert_array_equal(kept["z"], records["z"][1::3])
    assert kept["is_odd"].all()


def test_read_change_and_write_loses_nothing(synthetic_tile, tmp_path):
    programs.onepath("apply", "points.features", synthetic_tile, "-o", tmp_path / "command.laz")
    cloud = onepath.points.read(synthetic_tile)
    assert cloud["x"].dtype == np.float64
    onepath.points.write(onepath.points.features(cloud), tmp_path / "python.laz")
    assert (tmp_path / "python.laz").read_bytes() == (tmp_path / "command.laz").read_bytes()

    cloud["classification"][:] = 9
    cloud["z"] += 0.25
    del cloud["intensity"]
    onepath.points.write(onepath.points.decimate(cloud, step=3), tmp_path / "changed.laz")
    before, after = laspy.read(synthetic_tile)[::3], laspy.read(tmp_path / "changed.laz")
    assert (after.classification == 9).all()
    np.testing.assert_allclose(after.z, np.array(before.z) + 0.25, rtol=0, atol=1e-9)
    np.testing.assert_array_equal(after.gps_time, before.gps_time)
    np.testing.assert_array_equal(after.header.scales, before.header.scales)


@pytest.mark.parametrize("name", programs.public_files("tiles/*.laz"))
def test_a_public_tile_passes_through_python_unharmed(name, tmp_path):
    source = programs.public(name)
    onepath.points.write(onepath.points.read(source), tmp_path / "python.las")
    programs.onepath("apply", "points.read", source, "-o", tmp_path / "command.las")
    found, expected = (laspy.read(tmp_path / name) for name in ("python.las", "command.las"))
    assert found.points.array.dtype == expected.points.array.dtype
    assert found.points.array.tobytes() == expected.points.array.tobytes()
    # A column may have been changed in place, so its record's least and greatest value are dropped.
    kept = [
        [
            vlr.record_data_bytes()
            for vlr in each.vlrs
            if (vlr.user_id, vlr.record_id) != ("LASF_Spec", 4)
        ]
        for each in (found, expected)
    ]
    assert kept[0] == kept[1]


def test_a_cloud_whose_rows_the_program_dropped_is_written_as_it_is_now(synthetic_tile, tmp_path):
    cloud = onepath.points.read(synthetic_tile)
    cloud.update({name: column[5:100] for name, column in cloud.items()})
    onepath.points.write(pickle.loads(pickle.dumps(cloud)), tmp_path / "a.laz")
    onepath.points.write(cloud, tmp_path / "b.laz")
    for name in ("a.laz", "b.laz"):
        written = laspy.read(tmp_path / name)
        np.testing.assert_array_equal(
            written.intensity, laspy.read(synthetic_tile).intensity[5:100]
        )


def test_a_table_gets_the_programs_own_digits(tmp_path):
    xyz = np.random.default_rng(3).random((100, 3)) * 1e5
    onepath.points.write(xyz, tmp_path / "a.npy", header=False)
    np.testing.assert_array_equal(np.load(tmp_path / "a.npy"), xyz)


def test_findings_rasters_and_parts(xyz, tmp_path):
    assert onepath.points.stats(xyz, columns="z").result["columns"]["z"]["max"] == xyz[:, 2].max()
    raster = onepath.points.rasterize(xyz, 2).raster
    assert raster.attributes["geotransform"][:2] == [651000, 2]
    assert onepath.image.hillshade(raster).pixels.shape == (30, 30, 1)
    parts = onepath.points.write(onepath.points.split(xyz, length=40), tmp_path / "{part}.laz")
    assert sum(laspy.read(part).header.point_count for part in parts) == len(xyz)
    assert len(parts) > 1


def test_where_and_warnings(xyz):
    found = onepath.points.features(xyz, where="z > 100")
    assert ((found["normal_z"] > 0) == (xyz[:, 2] > 100)).all()
    with pytest.warns(onepath.PipelineWarning, match="rounded to multiples") as caught:
        onepath.points.features(np.vstack([xyz, [1e10, 0, 0]]))
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("cloud", "words"),
    [
        (np.zeros((5, 4)), r"shape \(n, 3\)"),
        ({"x": [1.0], "y": [1.0]}, "no column 'z'"),
        ({"x": [1.0], "y": [1.0], "z": [1.0], "w": [1, 2]}, r"'w' has the shape \(2\)"),
        ({"x": [1.0], "y": [1.0], "z": [1j]}, "complex128"),
        ([[0, 0, 0], [1, np.nan, 0], [np.inf, 0, 0]], "2 of the points have a NaN"),
        (onepath.Points({"x": [1], "y": [1], "z": [1]}, degrees=True), "in degrees"),
        (onepath.Image(np.zeros((2, 3))), "takes points"),
    ],
)
def test_a_bad_cloud_is_refused(cloud, words):
    with pytest.raises(onepath.Error, match=words):
        onepath.points.features(cloud)


def test_a_cloud_of_floats_has_room_to_grow_and_to_merge():
    xyz = np.random.default_rng(4).random((50, 3))
    np.testing.assert_allclose(
        stacked(onepath.points.transform(xyz, scale=900)), xyz * 900, atol=1e-4
    )
    both = onepath.points.merge(xyz, xyz + 5000)
    np.testing.assert_allclose(stacked(both), np.vstack([xyz, xyz + 5000]), atol=1e-4)


@pytest.fixture
def tile(tmp_path):
    cloud = laspy.read(
        path := write_cloud(tmp_path / "in.las", np.eye(3), point_format=1, epsg=2154)
    )
    cloud.add_extra_dim(laspy.ExtraBytesParams("height", "i2", scales=[0.1], offsets=[5]))
    cloud.vlrs.append(laspy.VLR("own", 7, record_data=b"kept"))
    cloud.write(path)
    return onepath.points.read(path)


def written(cloud, folder):
    onepath.points.write(cloud, folder / "out.las", overwrite=True)
    return laspy.read(folder / "out.las")


@pytest.mark.parametrize("change", [{"epsg": 32631}, {"crs": "EPSG:32631"}])
def test_a_crs_that_the_program_states_replaces_the_files(tile, tmp_path, change):
    tile.attributes |= change
    keys = written(tile, tmp_path).vlrs.get("GeoKeyDirectoryVlr")[0].geo_keys
    assert {key.id: key.value_offset for key in keys}[3072] == 32631


def test_masked_rows_keep_the_files_format_and_records(tile, tmp_path):
    tile.update({name: column[[True, False, True]] for name, column in tile.items()})
    found = written(tile, tmp_path)
    assert (len(found), found.point_format.id) == (2, 1)
    assert found.vlrs.get_by_id("own")[0].record_data == b"kept"


def test_a_column_that_is_replaced_does_not_inherit_a_scale(tile, tmp_path):
    tile["height"] = np.array([1.5, 2.5, 3.5])
    np.testing.assert_array_equal(written(tile, tmp_path).height, [1.5, 2.5, 3.5])
