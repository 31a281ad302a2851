"""`crs` and `source_crs`, against closed forms and PDAL."""

import json
import subprocess

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, write_cloud, xyz_of
from programs import EXECUTABLE, needs_pdal, onepath, public

RADIUS = 6_378_137
US_FOOT = 1200 / 3937
RESULT = WRITE | {"path": "result.las"}
CORNER = np.array([650_000, 6_860_000, 0])


@pytest.fixture(scope="module")
def proj(tmp_path_factory):
    source = write_cloud(tmp_path_factory.mktemp("proj") / "in.las", [[0, 0, 0]])
    command = [EXECUTABLE, "info", source, "--set", "source_crs=EPSG:2154"]
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    if "PROJ is not available" in errors:
        pytest.skip(errors)


needs_proj = pytest.mark.usefixtures("proj")


def scatter(low, high, count=300):
    return np.random.default_rng(0).uniform(low, high, (count, 3))


def web_mercator(longitude, latitude):
    return RADIUS * np.radians(longitude), RADIUS * np.arctanh(np.sin(np.radians(latitude)))


def lambert_93(longitude, latitude):
    """The conformal conic projection of GRS 80, with standard parallels at 44 and 49 degrees."""
    flattening = 1 / 298.257222101
    e = np.sqrt(flattening * (2 - flattening))

    def isometric(degrees):
        sine = np.sin(np.radians(degrees))
        return np.arctanh(sine) - e * np.arctanh(e * sine)

    def parallel(degrees):
        angle = np.radians(degrees)
        return RADIUS * np.cos(angle) / np.sqrt(1 - (e * np.sin(angle)) ** 2)

    n = np.log(parallel(44) / parallel(49)) / (isometric(49) - isometric(44))

    def radius(degrees):
        return parallel(44) / n * np.exp(n * (isometric(44) - isometric(degrees)))

    angle = n * np.radians(longitude - 3)
    north = radius(46.5) - radius(latitude) * np.cos(angle)
    return 700_000 + radius(latitude) * np.sin(angle), 6_600_000 + north


def read_as(site, source, **params):
    site.run([READ | params, RESULT], source)
    return laspy.read(site.out / "result.las")


def described(path):
    return json.loads(onepath("info", path, "--json").stdout)["attributes"]


def in_degrees(site, name="in.laz", **more):
    xyz = scatter([2, 48, 0], [2.5, 48.5, 300], 20_000)
    return site.cloud(xyz, name, scale=[1e-7, 1e-7, 0.01], epsg=4326, **more)


@needs_proj
@pytest.mark.parametrize(("epsg", "project"), [(3857, web_mercator), (2154, lambert_93)])
def test_degrees_are_projected_and_all_else_is_kept(site, epsg, project):
    path = in_degrees(site, intensity=np.arange(20_000), echo=np.float32(2.5))
    source, result = laspy.read(path), read_as(site, path, crs=f"EPSG:{epsg}")
    expected = np.column_stack(project(np.array(source.x), np.array(source.y)))
    np.testing.assert_allclose(xyz_of(result)[:, :2], expected, rtol=0, atol=0.00501)
    for name in ("Z", "intensity", "echo"):
        np.testing.assert_array_equal(result[name], source[name])
    np.testing.assert_allclose(result.header.maxs, xyz_of(result).max(axis=0), rtol=0, atol=1e-6)
    attributes = described(site.out / "result.las")
    assert (attributes["epsg"], attributes["degrees"]) == (epsg, False)


@needs_proj
@pytest.mark.parametrize("scale", [0.01, 0.001])
def test_degrees_are_stored_as_finely_as_the_source(site, scale):
    path = site.cloud(CORNER + scatter(0, 1000), scale=scale, epsg=2154)
    result = read_as(site, path, crs="EPSG:4326")
    back = np.column_stack(lambert_93(np.array(result.x), np.array(result.y)))
    np.testing.assert_allclose(back, xyz_of(laspy.read(path))[:, :2], rtol=0, atol=0.6 * scale)
    assert described(site.out / "result.las")["degrees"]


@needs_proj
def test_heights_follow_the_unit_of_a_vertical_crs(site):
    path = site.cloud(scatter([1e6, 2e5, 0], [1.001e6, 2.01e5, 1000]))
    result = read_as(site, path, source_crs="EPSG:2263+6360", crs="EPSG:32118+5703")
    expected = xyz_of(laspy.read(path)) * US_FOOT
    np.testing.assert_allclose(xyz_of(result), expected, rtol=0, atol=0.0051)


@needs_proj
def test_the_writer_reprojects_as_the_reader_does(site):
    path = in_degrees(site)
    expected = xyz_of(read_as(site, path, crs="EPSG:2154"))
    site.run([READ, RESULT | {"crs": "EPSG:2154"}], path, "--threads", "1")
    np.testing.assert_array_equal(xyz_of(laspy.read(site.out / "result.las")), expected)


@needs_proj
def test_steps_measure_distances_in_the_new_crs(site):
    path = site.cloud([[0, 0, 0], [0.001, 0, 0], [0.002, 0, 0]], scale=1e-7, epsg=4326)
    step = {"op": "points.features", "k": 3, "features": ["neighbor_distance"]}
    site.run([READ | {"crs": "EPSG:3857"}, step, RESULT], path)
    distances = laspy.read(site.out / "result.las").neighbor_distance
    np.testing.assert_allclose(distances, web_mercator(np.array([2, 1, 2]) / 1000, 0)[0], atol=0.01)


@needs_proj
@pytest.mark.parametrize("point_format", [1, 6])
def test_source_crs_alone_relabels_and_moves_nothing(site, point_format):
    path = site.cloud(CORNER + scatter(0, 100), point_format=point_format, epsg=32631)
    result = read_as(site, path, source_crs="EPSG:2154")
    np.testing.assert_array_equal(xyz_of(result), xyz_of(laspy.read(path)))
    assert described(site.out / "result.las")["epsg"] == 2154


@needs_proj
def test_text_is_reprojected_from_a_proj_string(site):
    path = site.folder / "in.xyz"
    path.write_text("2.25 48.5 10\n-3.125 43.75 20\n")
    read = READ | {"source_crs": "+proj=longlat +datum=WGS84", "crs": "EPSG:3857"}
    site.run([read, WRITE | {"header": False}], path)
    expected = [*web_mercator(np.array([2.25, -3.125]), np.array([48.5, 43.75])), [10, 20]]
    np.testing.assert_allclose(np.loadtxt(site.out / "in.xyz").T, expected, rtol=0, atol=0.0051)


@needs_proj
def test_an_empty_file_gets_the_new_crs(site):
    assert len(read_as(site, site.cloud([], epsg=2154), crs="EPSG:4326")) == 0
    assert described(site.out / "result.las")["epsg"] == 4326


@needs_proj
def test_tiles_in_different_crss_lend_to_each_other_once_reprojected(site):
    lonlat = scatter([2, 48, 0], [2.0004, 48.0002, 3], 1000)
    is_west = lonlat[:, 0] < 2.0002
    site.cloud(lonlat[is_west], "tiles/a.laz", scale=[1e-7, 1e-7, 0.01], epsg=4326)
    east = np.column_stack([*web_mercator(*lonlat[~is_west, :2].T), lonlat[~is_west, 2]])
    site.cloud(east, "tiles/b.laz", epsg=3857)
    step = {"op": "points.features", "features": ["planarity"]}
    read = READ | {"crs": "EPSG:2154", "buffer": 5}
    assert "warning" not in site.run([read, step, WRITE], site.folder / "tiles")
    parts = [laspy.read(site.out / name) for name in ("a.laz", "b.laz")]
    xyz = np.vstack([xyz_of(part) for part in parts])
    expected = lambert_93(*np.vstack([lonlat[is_west], lonlat[~is_west]])[:, :2].T)
    np.testing.assert_allclose(xyz[:, :2].T, expected, rtol=0, atol=0.011)
    whole = site.apply(site.cloud(xyz), step)
    np.testing.assert_array_equal(np.hstack([part.planarity for part in parts]), whole.planarity)


@needs_proj
def test_an_unknown_datum_shift_gets_a_warning(site):
    path = site.cloud([[2, 48, 0]], scale=1e-7)
    read = READ | {"source_crs": "+proj=longlat +ellps=intl", "crs": "EPSG:2154"}
    assert "no datum shift" in site.run([read, WRITE], path)


@needs_proj
@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"crs": "EPSG:4326"}, 'the file states no CRS, so PROJ cannot use it; give "source'),
        ({"source_crs": "EPSG:999999"}, "PROJ knows no CRS 'EPSG:999999'"),
        ({"source_crs": "EPSG:5720"}, "a CRS of heights alone"),
        ({"source_crs": "EPSG:4326", "crs": "EPSG:2154"}, "1 of 2 points cannot be transformed"),
    ],
)
def test_what_cannot_be_reprojected_is_refused_in_one_line(site, params, message):
    site.run([READ | params, WRITE], site.cloud([[2, 48, 0], [2, 480, 0]]), status=1)
    assert message in site.report["jobs"][0]["error"]
    assert "\n" not in site.report["jobs"][0]["error"]
    assert not (site.out / "in.las").exists()


def test_proj_is_needed_only_when_a_crs_is_asked_for(site, monkeypatch):
    path = site.cloud(CORNER + scatter(0, 100), epsg=2154)
    monkeypatch.setenv("ONEPATH_PROJ_LIBRARY", str(site.folder / "absent.so"))
    errors = site.run([READ | {"crs": "EPSG:4326"}, WRITE], path, status=1)
    assert "PROJ is not available" in errors
    monkeypatch.delenv("ONEPATH_PROJ_LIBRARY")
    monkeypatch.setenv("LD_DEBUG", "files")
    loaded = site.run([READ | {"buffer": 1}, WRITE], path)
    assert "point_io" in loaded
    assert "libproj" not in loaded


@needs_proj
@needs_pdal
@pytest.mark.parametrize(
    ("name", "epsg", "step"),
    [
        ("ign-block/test_data_77050_627760_LA93_IGN69.laz", 32631, 0.01),
        ("ign-block/test_data_77050_627760_LA93_IGN69.laz", 4326, 1e-7),
        ("variety/epsg_4326.las", 3857, 0.01),
    ],
)
def test_real_files_land_where_pdal_puts_them(site, name, epsg, step):
    result = read_as(site, public(name), crs=f"EPSG:{epsg}")
    path = site.folder / "pdal.las"
    grid = {f"scale_{axis}": step / 100 for axis in "xy"} | {"offset_x": "auto", "offset_y": "auto"}
    move = {"type": "filters.reprojection", "out_srs": f"EPSG:{epsg}"}
    site.pdal(public(name), move, {"type": "writers.las", "filename": path} | grid)
    expected = xyz_of(laspy.read(path))
    np.testing.assert_allclose(xyz_of(result)[:, :2], expected[:, :2], rtol=0, atol=0.51 * step)
    np.testing.assert_allclose(result.z, expected[:, 2], rtol=0, atol=0.0051)


def with_keys(site, *entries):
    """A LAS 1.2 file in New York's feet, 100 of them high."""
    cloud = laspy.read(path := site.cloud([[1e6, 2e5, 100]], point_format=1))
    keys = [(1, 1, 0, len(entries)), *((key, 0, 1, value) for key, value in entries)]
    cloud.vlrs.append(laspy.VLR("LASF_Projection", 34735, "", np.array(keys, "<u2").tobytes()))
    cloud.write(path)
    return path


@pytest.mark.parametrize("vertical", [[(4096, 6360)], [(4096, 5703), (4099, 9003)]])
@needs_proj
def test_a_vertical_crs_in_geotiff_keys_counts_and_is_kept(site, vertical):
    source = with_keys(site, (1024, 1), (3072, 2263), *vertical)
    assert read_as(site, source, crs="EPSG:32118+5703").z[0] == pytest.approx(
        100 * US_FOOT, abs=0.01
    )
    site.run([READ, RESULT | {"point_format": 6}], source)
    assert b"NAVD88 height (ftUS)" in (site.out / "result.las").read_bytes()


@needs_proj
def test_heights_in_no_stated_crs_are_not_relabelled_in_silence(site):
    source = with_keys(site, (1024, 1), (3072, 2263))
    steps = [READ | {"crs": "EPSG:32118+5703"}, RESULT]
    assert "states no vertical CRS" in site.run(steps, source)


def test_keys_that_cannot_become_wkt_get_a_warning(site):
    source = with_keys(site, (1024, 1), (3072, 32767))
    assert "source_crs" in site.run([READ, RESULT | {"point_format": 6}], source)


@needs_proj
def test_a_unit_in_the_keys_overrides_that_of_the_code(site):
    found = read_as(site, with_keys(site, (1024, 1), (3072, 32118), (3076, 9003)), crs="EPSG:32118")
    np.testing.assert_allclose(xyz_of(found)[0, :2], np.array([1e6, 2e5]) * US_FOOT, atol=0.01)


@needs_proj
def test_heights_that_the_wkt_cannot_state_get_a_warning(site):
    source = with_keys(site, (1024, 1), (3072, 2263), (4098, 5109))
    assert "vertical CRS has no EPSG code" in site.run([READ, RESULT | {"point_format": 6}], source)


def test_feet_are_not_merged_with_metres(site):
    with_keys(site, (1024, 1), (3072, 26910), (3076, 9002)).rename(site.folder / "feet.las")
    steps = [READ | {"id": "a"}, READ | {"path": "feet.las", "id": "b"}]
    steps += [{"op": "points.merge", "inputs": ["a", "b"]}, RESULT]
    assert "unit" in site.run(steps, with_keys(site, (1024, 1), (3072, 26910)), status=1)
