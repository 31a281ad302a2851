"""points.crop, decimate, voxel, select, transform and stats."""

import json

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site, xyz_of
from programs import needs_pdal, public

CORNER = np.array([700_000, 6_000_000, 0])
COUNT = 3000

# Vertices in quarters of a metre from CORNER: a concave ring, its hole, and an overlapping island.
RING = [(8, 8), (140, 20), (100, 60), (150, 150), (60, 120), (8, 120)]
HOLE = [(30, 40), (70, 40), (50, 90)]
ISLAND = [(120, 100), (158, 100), (158, 130), (120, 130)]


def step(name, **parameters):
    return {"op": f"points.{name}", **parameters}


def survey(site):
    """On a grid of quarters, which puts many points exactly on edges and faces."""
    random = np.random.default_rng(1)
    return site.cloud(
        random.integers(0, 160, (COUNT, 3)) / 4 + CORNER,
        scale=0.25,
        classification=random.integers(1, 4, COUNT),
        intensity=random.integers(0, 60000, COUNT),
        gps_time=np.arange(COUNT, dtype=float),
        echo=random.normal(size=COUNT).astype("f4"),
        tilt=random.integers(-3, 3, COUNT).astype("i2"),
    )


@pytest.fixture
def source(site):
    return survey(site)


def apply_each(site, source, *branches):
    """The cloud that each step, or list of steps, makes of one file, all in one run."""
    steps = [READ | {"id": "in"}]
    for number, branch in enumerate(branches):
        first, *rest = branch if isinstance(branch, list) else [branch]
        steps += [first | {"inputs": "in"}, *rest, WRITE | {"path": f"{number}.las"}]
    site.run(steps, source)
    return [laspy.read(site.out / f"{number}.las") for number in range(len(branches))]


def assert_rows(found, cloud, rows):
    assert 0 < len(found) < len(cloud)
    assert found.points.array.tobytes() == cloud.points.array[rows].tobytes()


def placed(ring):
    return (np.array([*ring, ring[0]]) / 4 + CORNER[:2]).tolist()


def wkt_of(*rings):
    texts = (",".join(f"{x} {y}" for x, y in ring) for ring in rings)
    return "(" + ", ".join(f"({text})" for text in texts) + ")"


def winding_and_touch(points, ring):
    """By the angles that the edges subtend, and in integers for the boundary."""
    a = np.array(ring)[:, None] - points
    b = np.roll(a, -1, axis=0)
    cross, dot = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0], (a * b).sum(axis=2)
    return np.abs(np.arctan2(cross, dot).sum(axis=0)) > 4, ((cross == 0) & (dot <= 0)).any(axis=0)


def in_polygon(cloud, ring, *holes):
    points = np.rint((xyz_of(cloud) - CORNER)[:, :2] * 4).astype(int)
    inside, touches = winding_and_touch(points, ring)
    for hole in holes:
        in_hole, on_hole = winding_and_touch(points, hole)
        inside, touches = inside & ~in_hole, touches | on_hole
    assert touches.any()
    return inside | touches


def test_a_box_includes_its_faces(site, source):
    cloud = laspy.read(source)
    low, high = CORNER + np.array([5, 7.25, 10]), CORNER + np.array([30, 33, 20.5])
    within = (xyz_of(cloud) >= low) & (xyz_of(cloud) <= high)
    flat, solid, rest = apply_each(
        site,
        source,
        step("crop", box=[*low[:2], *high[:2]]),
        step("crop", box=[*low, *high]),
        step("crop", box=[*low, *high], outside=True),
    )
    assert_rows(flat, cloud, within[:, :2].all(axis=1))
    assert_rows(solid, cloud, within.all(axis=1))
    assert_rows(rest, cloud, ~within.all(axis=1))


def test_polygons_in_each_notation(site, source):
    cloud = laspy.read(source)
    holed, island = [placed(RING), placed(HOLE)], [placed(ISLAND)]
    features = [
        {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": rings}}
        for rings in (holed, island)
    ]
    with_hole = in_polygon(cloud, RING, HOLE)
    both = with_hole | in_polygon(cloud, ISLAND)
    cases = [
        ({"polygon": placed(RING)[:-1]}, in_polygon(cloud, RING)),
        ({"polygon": "POLYGON " + wkt_of(*holed)}, with_hole),
        ({"polygon": "POLYGON " + wkt_of(*holed), "outside": True}, ~with_hole),
        ({"polygon": f"multipolygon({wkt_of(*holed)},{wkt_of(*island)})"}, both),
        ({"polygon": {"type": "FeatureCollection", "features": features}}, both),
        ({"polygon": json.dumps({"type": "MultiPolygon", "coordinates": [holed, island]})}, both),
    ]
    found = apply_each(site, source, *(step("crop", **given) for given, _ in cases))
    for each, (_, wanted) in zip(found, cases, strict=True):
        assert_rows(each, cloud, wanted)


def test_a_polygon_of_many_long_edges(site, source):
    angles = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    radii = np.random.default_rng(2).uniform(25, 90, len(angles))
    ring = np.rint(80 + radii * [np.cos(angles), np.sin(angles)]).astype(int).T
    cloud = laspy.read(source)
    found = site.apply(source, step("crop", polygon=placed(ring)))
    assert_rows(found, cloud, in_polygon(cloud, ring))


def test_decimation(site, source):
    cloud = laspy.read(source)
    plain, window, fraction = apply_each(
        site,
        source,
        step("decimate", step=7),
        step("decimate", step=10, offset=13, limit=2013),
        step("decimate", step=2.5, offset=1),
    )
    assert_rows(plain, cloud, np.s_[::7])
    assert_rows(window, cloud, np.s_[13:2013:10])
    assert_rows(fraction, cloud, 1 + (5 * np.arange(1200) + 1) // 2)


def winners(cubes, distances):
    order = np.lexsort((distances, cubes))
    return np.sort(order[np.unique(cubes[order], return_index=True)[1]])


def test_each_mode_of_voxel(site):
    raw = np.random.default_rng(3).integers(-150, 150, (COUNT, 3)) * [1, 2, 1]
    # 0.3 and 0.1 are no binary fractions, and a point on a face still belongs above it.
    source = site.cloud(raw / [100, 200, 100] + CORNER, scale=[0.01, 0.005, 0.01])
    cloud = laspy.read(source)
    centimetres = np.rint(xyz_of(cloud) * 100).astype(int) - [10, 0, 0]
    cubes = np.unique(centimetres // 30, axis=0, return_inverse=True)[1].ravel()
    sizes = np.bincount(cubes)[cubes, None]
    sums = np.column_stack([np.bincount(cubes, each)[cubes] for each in centimetres.T])
    modes = ["first", "center", "nearest_center", "nearest_centroid"]
    first, center, nearest_center, nearest_centroid = apply_each(
        site, source, *(step("voxel", cell=0.3, origin=[0.1, 0, 0], mode=mode) for mode in modes)
    )
    rows = winners(cubes, np.zeros(COUNT))
    assert_rows(first, cloud, rows)
    centers = (centimetres[rows] // 30 * 30 + [25, 15, 15]) / 100
    np.testing.assert_allclose(xyz_of(center), centers, rtol=0, atol=1e-6)
    assert_rows(nearest_center, cloud, winners(cubes, ((centimetres % 30 - 15) ** 2).sum(axis=1)))
    from_centroid = ((centimetres * sizes - sums) ** 2).sum(axis=1)
    assert_rows(nearest_centroid, cloud, winners(cubes, from_centroid))


def test_more_voxels_than_64_bits_can_number(site):
    random = np.random.default_rng(4)
    xyz = random.choice([0, 1, 2, 2**30, 2**31 - 2, 2**31 - 1], (500, 3))
    source = site.cloud(xyz, scale=1)
    found = site.apply(source, step("voxel", cell=2, mode="first"))
    rows = np.sort(np.unique(xyz // 2, axis=0, return_index=True)[1])
    assert_rows(found, laspy.read(source), rows)


def test_select_keeps_drops_and_renames(site, source):
    cloud = laspy.read(source)
    kept, dropped, renamed = apply_each(
        site,
        source,
        step("select", keep="Intensity", rename={"tilt": "lean"}),
        step("select", drop=["echo", "intensity"]),
        [
            step("decimate", step=2),
            step("select", rename={"echo": "tilt", "tilt": "echo", "intensity": "point_source_id"}),
        ],
    )
    np.testing.assert_array_equal(xyz_of(kept), xyz_of(cloud))
    assert list(kept.point_format.extra_dimension_names) == ["lean"]
    np.testing.assert_array_equal(kept.lean, cloud.tilt)
    np.testing.assert_array_equal(kept.intensity, cloud.intensity)
    assert not np.any(kept.classification)

    assert list(dropped.point_format.extra_dimension_names) == ["tilt"]
    np.testing.assert_array_equal(dropped.tilt, cloud.tilt)
    np.testing.assert_array_equal(dropped.gps_time, cloud.gps_time)
    assert not dropped.intensity.any()

    np.testing.assert_array_equal(renamed.tilt, cloud.echo[::2])
    np.testing.assert_array_equal(renamed.echo, cloud.tilt[::2])
    np.testing.assert_array_equal(renamed.point_source_id, cloud.intensity[::2])
    assert not renamed.intensity.any()


def test_transforms_keep_their_precision(site):
    random = np.random.default_rng(5)
    source = site.cloud(random.uniform(0, 40, (500, 3)) + CORNER, intensity=np.arange(500))
    xyz = xyz_of(laspy.read(source))
    cosine, sine = np.cos(np.radians(30)), np.sin(np.radians(30))
    turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    matrix = np.array([[0, -1, 0.5, 3], [1, 0, 0, -4e7], [0.2, 0, 1, 0]])
    about = {"scale": [1, 1, 2], "rotate": 30, "translate": [1, 2], "center": CORNER.tolist()}
    cases = [
        (about, (xyz - CORNER) * [1, 1, 2] @ turn.T + CORNER + [1, 2, 0], 0.01),
        ({"matrix": matrix.ravel().tolist()}, xyz @ matrix[:, :3].T + matrix[:, 3], 0.01),
        ({"translate": [5e9, -5e9, 1e8]}, xyz + np.array([5e9, -5e9, 1e8]), 0.01),
        ({"scale": 0.001}, xyz * 0.001, 1e-5),
        ({"scale": 0.3048}, xyz * 0.3048, 0.001),
        ({"scale": 1e7}, xyz * 1e7, 0.1),
    ]
    found = apply_each(site, source, *(step("transform", **given) for given, _, _ in cases))
    for cloud, (_, expected, scale) in zip(found, cases, strict=True):
        assert cloud.header.scales.tolist() == [scale] * 3
        np.testing.assert_allclose(xyz_of(cloud), expected, rtol=1e-15, atol=0.501 * scale)
        np.testing.assert_array_equal(cloud.intensity, np.arange(500))


def test_a_transform_that_int32_cannot_hold_is_an_error(site):
    source = site.cloud([[0, 0, 0], [2e9, 2e9, 2e9]], scale=1)
    added = step("transform", matrix=[1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0])
    assert "more than int32 holds" in site.refusal(source, added)


def test_normals_stay_normal_to_their_surface(site):
    normal = np.array([2, -1, 2], "f4") / 3
    names = ["normal_x", "normal_y", "normal_z"]
    source = site.cloud([[0, 0, 0], [1, 2, 0], [1, 0, -1]], **dict(zip(names, normal, strict=True)))
    found = site.apply(source, step("transform", scale=[1, 2, 5], rotate=90))
    a, b, c = xyz_of(found)
    expected = np.cross(c - a, b - a)
    expected /= np.linalg.norm(expected)
    np.testing.assert_allclose([found[name][0] for name in names], expected, atol=1e-6)


def test_where_moves_only_some_points(site, source):
    cloud = laspy.read(source)
    found = site.apply(source, step("transform", translate=[0, 0, 5], where="tilt < 0"))
    np.testing.assert_array_equal(found.z, cloud.z + 5 * (cloud.tilt < 0))


def test_stats_are_numpys(site, source):
    cloud = laspy.read(source)
    site.run([READ, step("stats", counts=["classification", "tilt"])], source)
    result = site.result("points.stats")
    for name in ("x", "y", "intensity", "gps_time", "echo", "tilt"):
        values = np.array(cloud[name], float)
        expected = {"min": values.min(), "max": values.max(), "mean": values.mean()}
        expected |= {"count": COUNT, "std": values.std(ddof=1)}
        assert result["columns"][name] == pytest.approx(expected, rel=1e-12)
    for name in ("classification", "tilt"):
        values, counts = np.unique(cloud[name], return_counts=True)
        assert result["counts"][name] == dict(zip(map(str, values), counts, strict=True))


def test_stats_set_values_aside_that_are_not_finite(site):
    values = 1e15 + np.array([1, np.nan, 2, np.inf, 3, 50])
    source = site.cloud(np.arange(18), wide=values)
    found = site.apply(source, step("stats", columns="wide", where="x < 15"))
    expected = {"count": 3, "min": 1e15 + 1, "max": 1e15 + 3, "mean": 1e15 + 2, "std": 1}
    assert site.result("points.stats") == {
        "columns": {"wide": expected | {"nan": 1, "infinite": 1}}
    }
    assert len(found) == 6


CHAIN = [
    step("crop", polygon=placed(RING)),
    step("transform", rotate=17, center=CORNER.tolist()),
    step("decimate", step=1.1),
    step("voxel", cell=0.5, mode="nearest_centroid", origin="first_point"),
    step("voxel", cell=1),
    step("select", rename={"echo": "pulse"}),
    step("stats", counts="tilt"),
]


def test_one_answer_on_any_path_and_thread_count(site):
    random = np.random.default_rng(6)
    source = site.cloud(
        random.uniform(0, 40, (150_000, 3)) + CORNER,
        echo=random.normal(size=150_000),
        tilt=random.integers(-300, 300, 150_000),
    )
    answers = []
    for backend, threads in ((site.backend, 3), ("sim", 1)):
        other = Site(site.folder, backend)
        other.run([READ, *CHAIN, WRITE], source, f"--threads={threads}")
        answers.append(((other.out / source.name).read_bytes(), other.result("points.stats")))
    assert answers[0] == answers[1]
    (job,) = other.report["jobs"]
    assert (job["uploads"], job["downloads"]) == (1, 1)


@pytest.mark.parametrize("xyz", [[], [[1, 2, 3]]], ids=["from the start", "after the crop"])
def test_an_empty_cloud_passes_every_step(site, xyz):
    source = site.cloud(xyz, echo=1.0, tilt=1)
    assert len(site.apply(source, *CHAIN, step("split"), step("merge"))) == 0
    result = site.result("points.stats")
    nothing = dict.fromkeys(["min", "max", "mean", "std"])
    assert (result["columns"]["z"], result["counts"]) == ({"count": 0} | nothing, {"tilt": {}})


def test_a_buffer_mends_voxels_and_changes_no_other_result(site, source):
    cloud = laspy.read(source)
    xyz, rows = xyz_of(cloud), np.arange(COUNT)
    is_west = xyz[:, 0] < CORNER[0] + 21
    for name, part in (("a", is_west), ("b", ~is_west)):
        site.cloud(xyz[part], f"tiles/{name}.las", scale=0.25, gps_time=rows[part])
    steps = [
        READ | {"id": "in", "buffer": 4},
        step("stats", columns="x", counts="classification"),
        step("decimate", step=7),
        WRITE | {"path": "{stem}_nth.las"},
        step("voxel", cell=4, mode="first", inputs="in"),
        WRITE | {"path": "{stem}_voxels.las"},
    ]
    site.run(steps, site.folder / "tiles")
    result = site.result("points.stats")
    assert result["columns"]["x"]["max"] == xyz[is_west, 0].max()
    assert result["counts"] == {"classification": {"0": is_west.sum()}}
    np.testing.assert_array_equal(laspy.read(site.out / "b_nth.las").gps_time, rows[~is_west][::7])
    found = np.concatenate([laspy.read(site.out / f"{n}_voxels.las").gps_time for n in "ab"])
    merged = np.concatenate([rows[is_west], rows[~is_west]])
    firsts = np.unique(xyz[merged] // 4, axis=0, return_index=True)[1]
    np.testing.assert_array_equal(found, merged[np.sort(firsts)])


def test_rasters_follow_a_crop_and_a_move(site, source):
    steps = [
        READ,
        step("crop", box=[*(CORNER[:2] + 10.5), *(CORNER[:2] + np.array([19.5, 99]))]),
        step("transform", translate=[1000, 0]),
        step("rasterize", resolution=1, statistic="count", radius=0.9),
        {"op": "image.write", "path": "count.npy"},
    ]
    site.run(steps, source)
    counts = np.load(site.out / "count.npy").squeeze()
    assert counts.shape == (30, 10)
    assert (counts > 0).mean() > 0.9


@pytest.mark.parametrize(
    ("faulty", "status", "words"),
    [
        (step("crop"), 2, "give 'box' or 'polygon'"),
        (step("crop", box=[0, 1, 2]), 2, "4 or 6 numbers"),
        (step("crop", box=[0, 5, 1, 4]), 2, "least y"),
        (step("crop", polygon="POLYGON ((0 0, 1 0, 1 one))"), 2, "a number at 'one))'"),
        (step("crop", polygon=[[0, 0], [1, 1]]), 2, "at least 3 vertices"),
        (step("crop", polygon={"type": "Point"}), 2, "must be a Polygon"),
        (step("voxel", origin=[1, 2]), 2, "3 numbers"),
        (step("voxel"), 1, "allow_degrees"),
        (step("voxel", cell=1e-30, allow_degrees=True), 1, "too small"),
        (step("voxel", cell=1e12, allow_degrees=True), 1, "centre of a voxel"),
        (step("select", drop="Z"), 1, "cannot be dropped"),
        (step("select", keep="hue"), 1, "no column 'hue'"),
        (step("select", rename={"red": "a", "blue": "a"}), 2, "both be renamed"),
        (step("transform", matrix=[1] * 16), 2, "last row"),
        (step("stats", counts="gps_time"), 1, "unscaled integers"),
    ],
)
def test_faults_are_named(tmp_path, faulty, status, words):
    site = Site(tmp_path)
    assert words in site.refusal(site.cloud([1, 2, 3], epsg=4326), faulty, status=status)


@needs_pdal
def test_the_same_points_as_pdal(site):
    source = public("tiles/autzen_trim.laz")
    low = np.array([636_100, 849_000])
    rings = [np.array([*ring, ring[0]]) * 3 + low for ring in (RING, HOLE)]
    polygon = {"polygon": "POLYGON " + wkt_of(*rings)}
    bounds = "([636100.01, 636700], [849000, 849300.5], [420, 450.03])"
    nth = {"step": 2.6, "offset": 5, "limit": 100_000}
    voxel = {"cell": 2.505, "mode": "first"}
    cases = [
        (step("crop", box=[636100.01, 849000, 420, 636700, 849300.5, 450.03]), {"bounds": bounds}),
        (step("crop", **polygon), polygon),
        (step("decimate", **nth), nth | {"type": "filters.decimation"}),
        (step("voxel", origin="first_point", **voxel), voxel | {"type": "filters.voxeldownsize"}),
    ]
    found = apply_each(site, source, *(ours for ours, _ in cases))
    for cloud, (_, stage) in zip(found, cases, strict=True):
        expected = site.pdal_apply(source, {"type": "filters.crop"} | stage)
        assert 1000 < len(expected) < 100_000
        np.testing.assert_array_equal(xyz_of(cloud), xyz_of(expected))
