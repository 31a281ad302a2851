"""The parameters of points.write, and how columns become LAS fields."""

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site, xyz_of

XYZ = np.random.default_rng(2).integers(0, 9000, (500, 3)) / 100 + [500_000, 4_000_000, 0]


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def source(site):
    rows = np.arange(len(XYZ))
    return site.cloud(
        XYZ, "in.laz", point_format=3, epsg=32631, intensity=rows, red=rows, echo=rows / 4, tag=rows
    )


def written(site, source, **params):
    site.warnings = site.run([READ, WRITE | {"path": "out.laz"} | params], source)
    return laspy.read(site.out / "out.laz")


def refused(site, source, status=1, **params):
    message = site.run([READ, WRITE | params], source, status=status)
    assert not list(site.out.glob("*.la?"))
    return message


def test_columns_keeps_those_and_the_coordinates(site, source):
    found = written(site, source, columns=["Tag", "red"])
    np.testing.assert_allclose(xyz_of(found), XYZ, rtol=0, atol=1e-6)
    assert list(found.point_format.extra_dimension_names) == ["tag"]
    np.testing.assert_array_equal(found.tag, np.arange(len(XYZ)))
    np.testing.assert_array_equal(found.red, np.arange(len(XYZ)))
    assert not found.intensity.any()


@pytest.mark.parametrize(
    ("params", "scales"),
    [
        ({"scale": 0.25}, [0.25] * 3),
        ({"scale": [1e-3, 1e-3, 1], "offset": [5e5, 4e6, -7]}, [1e-3, 1e-3, 1]),
    ],
)
def test_points_go_to_the_nearest_step_of_a_new_grid(site, source, params, scales):
    found = written(site, source, **params)
    assert found.header.scales.tolist() == scales
    if "offset" in params:
        assert found.header.offsets.tolist() == params["offset"]
    assert (abs(xyz_of(found) - XYZ) <= np.array(scales) / 2 + 1e-6).all()
    np.testing.assert_allclose(found.header.maxs, xyz_of(found).max(axis=0), rtol=0, atol=1e-6)


def test_an_offset_is_found_where_the_old_one_will_not_do(site):
    xyz = [[0, 0, 0], [3000, 1, 1]]
    found = written(site, site.cloud(xyz), scale=1e-6)
    np.testing.assert_allclose(xyz_of(found), xyz, rtol=0, atol=1e-7)


def test_reprojection_rounds_once_and_states_the_crs(site):
    source = site.cloud([[2.35, 48.85, 30], [-70.5, -33.25, 500]], scale=0.01, epsg=4326)
    found = written(site, source, crs="EPSG:3857", scale=[0.005, 0.005, 0.01])
    east, north = np.radians(xyz_of(laspy.read(source))[:, :2]).T
    mercator = 6378137 * np.column_stack([east, np.arcsinh(np.tan(north))])
    np.testing.assert_allclose(xyz_of(found)[:, :2], mercator, rtol=0, atol=0.00251)
    assert "3857" in found.header.vlrs.get("WktCoordinateSystemVlr")[0].string
    assert not found.header.vlrs.get("GeoKeyDirectoryVlr")


def test_a_newer_format_gets_its_crs_as_wkt(site, source):
    found = written(site, source, point_format=7)
    assert (str(found.header.version), found.point_format.id) == ("1.4", 7)
    assert found.header.global_encoding.wkt
    assert "UTM zone 31N" in found.header.vlrs.get("WktCoordinateSystemVlr")[0].string
    np.testing.assert_array_equal(found.red, np.arange(len(XYZ)))


def test_fields_that_a_format_lacks_are_named(site, source):
    assert written(site, source, point_format=1).point_format.id == 1
    assert "no place for red, green, blue" in site.warnings


@pytest.mark.parametrize(
    ("params", "status", "words"),
    [
        ({"columns": ["hue"]}, 1, "no column 'hue'"),
        ({"columns": ["red", "RED"]}, 1, "twice"),
        ({"scale": [1, 1]}, 2, "one number, or three"),
        ({"scale": 0}, 2, "scale"),
        ({"scale": 1e-4, "offset": 0}, 1, "does not fit 32 bits"),
        ({"point_format": 6, "version": "1.2"}, 1, "1.4"),
        ({"path": "{part}.laz"}, 1, "points.split"),
    ],
)
def test_faults_are_named(site, source, params, status, words):
    assert words in refused(site, source, status, **params)


@pytest.mark.parametrize(
    ("colours", "expected"),
    [
        ("0,1,255", [0, 257, 65535]),
        ("0,0.5,1.0", [0, 32768, 65535]),
        ("7,256,65535", [7, 256, 65535]),
    ],
)
def test_colours_become_16_bit(site, colours, expected):
    source = site.folder / "in.csv"
    source.write_text(f"x,y,z,red,green,blue,classification\n1,2,3,{colours},6.0\n")
    found = written(site, source)
    assert [found.red[0], found.green[0], found.blue[0]] == expected
    assert (found.point_format.id, found.classification[0]) == (7, 6)


def test_values_that_their_field_cannot_hold_become_extra_bytes(site):
    source = site.folder / "in.csv"
    source.write_text("x,y,z,intensity\n1,2,3,-2047\n4,5,6,12\n")
    assert written(site, source, version="1.2").intensity_2.tolist() == [-2047, 12]
    assert "written as 'intensity_2'" in site.warnings
