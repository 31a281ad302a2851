"""LAZ in every point format against LASzip, COPC against laspy and PDAL, and conversions."""

import json
import struct

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site, xyz_of
from programs import needs_pdal, public, run


@pytest.fixture
def host(tmp_path):
    return Site(tmp_path)


def noise(point_format, count=3000):
    """Each byte is the last point's, but for one time in four."""
    random = np.random.default_rng(point_format)
    header = laspy.LasHeader(point_format=point_format, version="1.4")
    header.add_extra_dim(laspy.ExtraBytesParams("more", "u2"))
    fresh = random.integers(0, 256, (count, header.point_format.size), np.uint8)
    rows = np.where(random.random(fresh.shape) < 0.25, np.arange(count)[:, None], 0)
    records = np.take_along_axis(fresh, np.maximum.accumulate(rows), axis=0)
    points = laspy.PackedPointRecord.from_buffer(bytearray(records.tobytes()), header.point_format)
    return laspy.LasData(header, points)


def convert(host, source, name, *steps, **params):
    host.warnings = host.run([READ, *steps, WRITE | {"path": name} | params], source)
    return host.out / name


def records_of(path, backend=laspy.LazBackend.Lazrs):
    return laspy.read(path, laz_backend=backend).points.array.tobytes()


@pytest.mark.parametrize("point_format", range(11))
def test_laszip_reads_ours_and_we_read_its(host, point_format):
    pytest.importorskip("laszip")
    cloud = noise(point_format)
    cloud.write(plain := host.folder / "in.las")
    cloud.write(theirs := host.folder / "in.laz", laz_backend=laspy.LazBackend.Laszip)
    assert records_of(convert(host, plain, "a.laz"), laspy.LazBackend.Laszip) == records_of(plain)
    assert records_of(convert(host, theirs, "a.las")) == records_of(plain)


def test_items_of_version_4_decode_as_in_laszip(host):
    """LASzip writes version 3. Taken for 4, the start of such a chunk still decodes."""
    pytest.importorskip("laszip")
    cloud, rows = noise(10), 400
    cloud.write(source := host.folder / "in.laz", laz_backend=laspy.LazBackend.Laszip)
    file = bytearray(source.read_bytes())
    items = file.index(b"laszip encoded") + 86
    for item in range(4):
        struct.pack_into("<H", file, items + 6 * item + 4, 4)
    (points,) = struct.unpack_from("<I", file, 96)
    struct.pack_into("<I", file, points + 8 + cloud.point_format.size, rows)
    struct.pack_into("<Q", file, 247, rows)
    source.write_bytes(file)
    expected = records_of(source, laspy.LazBackend.Laszip)
    assert expected != cloud.points.array[:rows].tobytes()
    assert records_of(convert(host, source, "a.laz"), laspy.LazBackend.Laszip) == expected


@pytest.mark.parametrize("name", ["fullwave.laz", "10_points_format_5.laz", "extra.laz"])
def test_public_variants_decode_as_in_laszip(host, name):
    pytest.importorskip("laszip")
    source = public(f"variety/{name}")
    assert records_of(convert(host, source, "a.las")) == records_of(source, laspy.LazBackend.Laszip)


def test_layers_that_no_step_touches_are_neither_decoded_nor_encoded(host):
    cloud = noise(8)
    cloud.write(source := host.folder / "in.laz")
    step = {"op": "expr", "column": "classification", "formula": "intensity % 7"}
    found = laspy.read(convert(host, source, "a.laz", step))
    assert host.result("points.read")["layers_decoded"] == 3  # x with y, z and the intensity
    counts = {"layers_decoded": 0, "layers_copied": 12, "layers_encoded": 1}
    assert host.result("points.write") == counts
    cloud.classification = cloud.intensity % 7
    assert found.points.array.tobytes() == cloud.points.array.tobytes()


@pytest.mark.parametrize(
    ("condition", "whole_chunks", "chunks"),
    [
        ("gps_time != 50007", 3, 4),
        ("gps_time % 3 == 0", 0, 2),
        ("gps_time >= 100000", 2, 2),
        ("gps_time < 5 or gps_time == 149999 or gps_time >= 150000", 1, 2),
    ],
)
@pytest.mark.large
def test_chunks_that_lose_no_point_are_copied(host, condition, whole_chunks, chunks):
    pytest.importorskip("laszip")
    cloud = noise(6, 160_000)
    cloud.gps_time = np.arange(len(cloud))
    cloud.write(source := host.folder / "in.laz")
    written = convert(host, source, "a.laz", where=condition)
    counts = host.result("points.write")
    assert counts["layers_copied"] == 11 * whole_chunks
    assert counts["layers_encoded"] == 11 * (chunks - whole_chunks)
    plain = convert(host, convert(host, source, "all.las"), "a.las", where=condition)
    for backend in (laspy.LazBackend.Laszip, laspy.LazBackend.LazrsParallel):
        assert records_of(written, backend) == records_of(plain)


def test_a_copc_file_passes_through_to_laz_that_peers_read(host):
    source = public("tiles/lone-star.copc.laz")
    written = convert(host, source, "a.laz")
    assert host.result("points.write")["layers_encoded"] == 0
    assert records_of(written) == records_of(source)


@pytest.mark.parametrize(("old", "new"), [(0, 3), (3, 7), (1, 10), (8, 6), (5, 0), (7, 3)])
def test_a_new_point_format_keeps_what_it_has_a_place_for(host, old, new):
    cloud = noise(old)
    if old > 5 > new:
        for name in ("classification", "return_number", "number_of_returns"):
            cloud[name] = np.array(cloud[name]) % 8
        cloud.scan_angle //= 3
    cloud.write(source := host.folder / "in.laz", laz_backend=laspy.LazBackend.Lazrs)
    found = laspy.read(convert(host, source, "a.las", point_format=new))
    for name in cloud.point_format.dimension_names:
        if name in found.point_format.dimension_names:
            np.testing.assert_array_equal(found[name], cloud[name], name)
        elif not name.startswith("scan_angle"):
            assert name in host.warnings
    degrees = [
        c.scan_angle * 0.006 if c.point_format.id > 5 else c.scan_angle_rank for c in (cloud, found)
    ]
    np.testing.assert_allclose(*degrees, rtol=0, atol=0.5 if new < 6 else 0.003)


def test_a_class_that_the_format_cannot_hold_is_an_error(host):
    source = host.cloud([[0, 0, 0]], classification=64)
    steps = [READ, WRITE | {"version": "1.2"}]
    assert "classification is 64" in host.run(steps, source, status=1)


@pytest.fixture(scope="module")
def field():
    """Enough points for three levels, and a pile that no level can thin."""
    xyz = np.random.default_rng(9).integers(0, [30_000, 20_000, 300], (600_000, 3)) / 100
    xyz[:110_000] = xyz[0]
    return xyz + np.array([650_000, 6_860_000, 0])


def test_copc_answers_spatial_queries(host, field):
    source = host.cloud(field, point_format=3, epsg=2154, gps_time=np.arange(len(field)) + 1)
    with laspy.CopcReader.open(convert(host, source, "a.copc.laz")) as copc:
        assert (copc.header.point_format.id, copc.header.global_encoding.wkt) == (7, True)
        assert "Lambert-93" in copc.header.vlrs.get("WktCoordinateSystemVlr")[0].string
        assert (copc.copc_info.gps_min, copc.copc_info.gps_max) == (1, len(field))
        low, high = (
            field.min(axis=0) + np.array([39.999, 98.999, 0.499]),
            field.min(axis=0) + 160.001,
        )
        found = copc.query(laspy.copc.Bounds(low, high))
        (inside,) = np.nonzero(((field >= low) & (field <= high)).all(axis=1))
        np.testing.assert_array_equal(np.sort(found.gps_time), inside + 1)

        overview = copc.query(level=0)
        assert len(overview) < len(field) / 10
        counts = np.histogram2d(overview.x, overview.y, 4)[0]
        assert counts.min() > 0.7 * counts.max()
    whole = laspy.read(host.out / "a.copc.laz")
    np.testing.assert_allclose(xyz_of(whole)[np.argsort(whole.gps_time)], field, rtol=0, atol=1e-6)


@pytest.mark.parametrize("count", [0, 1])
def test_copc_of_next_to_nothing_opens(host, field, count):
    with laspy.CopcReader.open(convert(host, host.cloud(field[:count]), "a.copc.laz")) as copc:
        assert len(copc.query()) == count


@needs_pdal
def test_pdal_reads_copc_and_chunks_of_varying_size(host):
    source = public("tiles/lone-star.copc.laz")
    for name in ("a.copc.laz", "a.laz"):
        written = convert(host, source, name, {"op": "points.features", "features": "planarity"})
        info = json.loads(run("pdal", "info", "--dimensions", "planarity", written).stdout)
        (found,) = info["stats"]["statistic"]
        expected = laspy.read(written).planarity
        assert found["count"] == len(expected)
        assert found["average"] == pytest.approx(expected.mean(), rel=1e-5)
