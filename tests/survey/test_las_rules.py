"""What the LAS 1.4 and COPC specifications ask of a file that is written."""

import struct

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site

XYZ = [[500_000, 4_000_000, 1], [500_001, 4_000_002, 2], [500_003, 4_000_001, 3]]


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def written(site, source, *steps, path="out.las", **params):
    site.warnings = site.run([READ, *steps, WRITE | {"path": path} | params], source)
    return laspy.read(site.out / path)


def patched(path, offset, layout, *values):
    content = bytearray(path.read_bytes())
    struct.pack_into(layout, content, offset, *values)
    path.write_bytes(content)
    return path


def descriptor_in(path):
    """Where the first descriptor of extra bytes starts."""
    return path.read_bytes().index(b"LASF_Spec") + 52


@pytest.mark.parametrize(("time", "is_standard"), [(604_000, False), (3e8, True), (-5, True)])
def test_a_table_gets_first_returns_and_its_kind_of_time(site, time, is_standard):
    (source := site.folder / "in.csv").write_text(f"x,y,z,gps_time\n1,2,3,{time}\n")
    found = written(site, source)
    assert (found.return_number[0], found.number_of_returns[0]) == (1, 1)
    assert found.header.global_encoding.value & 1 == is_standard


def test_a_return_without_a_count_is_the_last_of_its_pulse(site):
    (source := site.folder / "in.csv").write_text("x,y,z,return_number\n1,2,3,3\n4,5,6,2\n")
    assert list(written(site, source).number_of_returns) == [3, 2]


def test_an_older_version_sets_no_bit_that_it_reserves(site):
    source = patched(site.cloud(XYZ), 6, "<H", 0b11001)
    for version, bits in (("1.3", 0b1001), ("1.2", 1), ("1.1", 0)):
        found = written(site, source, version=version, point_format=1)
        assert found.header.global_encoding.value == bits
        assert ("standard time" in site.warnings) == (bits == 0)


def test_waveforms_in_another_file_get_a_warning(site):
    written(site, patched(site.cloud(XYZ, point_format=4), 6, "<H", 4))
    assert ".wdp" in site.warnings


def test_a_scan_angle_rank_is_at_most_90_degrees(site):
    steps = [READ, WRITE | {"point_format": 1}]
    assert (
        written(site, site.cloud(XYZ, scan_angle=15_000), point_format=1).scan_angle_rank[0] == 90
    )
    assert "is 91 degrees" in site.run(steps, site.cloud(XYZ, scan_angle=15_167), status=1)


def test_a_new_crs_leaves_no_record_of_the_old_one(site):
    cloud = laspy.read(source := site.cloud(XYZ, point_format=1, epsg=32631))
    cloud.vlrs.append(laspy.VLR("PDAL", 4225, record_data=b"{}"))
    cloud.write(source)
    found = written(site, source, version="1.4", source_crs="EPSG:32632")
    assert [vlr.record_id for vlr in found.vlrs] == [2112]
    assert "32632" in found.vlrs[0].string
    assert found.header.global_encoding.wkt


def test_each_element_of_an_array_has_its_own_scale(site):
    cloud = laspy.read(source := site.cloud(XYZ))
    cloud.add_extra_dim(laspy.ExtraBytesParams("v", "2i2", scales=[0.1, 10], offsets=[0, 5]))
    cloud.points.array["v"] = [1, 2]
    cloud.write(source)
    found = written(site, source, {"op": "expr", "formula": "v_0 + v_1", "column": "total"})
    np.testing.assert_allclose(found.total, 25.1)
    patched(source, descriptor_in(source) + 120, "<d", 0)  # then the first scale is for all
    assert "v_0" not in written(site, source).point_format.dimension_names


def test_the_range_of_extra_bytes_goes_with_the_points_that_had_it(site):
    source = site.cloud(XYZ, height=np.int32([1, 2, 3]))
    patched(source, descriptor_in(source) + 3, "B", 0b110)
    for condition, options in (("z > 0", 0b110), ("z > 1", 0)):
        written(site, source, {"op": "points.filter", "where": condition})
        assert (site.out / "out.las").read_bytes()[
            descriptor_in(site.out / "out.las") + 3
        ] == options


def test_copc_states_finite_times_where_all_are_nan(site):
    written(site, site.cloud(XYZ, gps_time=np.nan), path="out.copc.laz")
    with laspy.CopcReader.open(site.out / "out.copc.laz") as file:
        assert (file.copc_info.gps_min, file.copc_info.gps_max) == (0, 0)
