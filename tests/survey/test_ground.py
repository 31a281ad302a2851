"""points.ground and points.height_above_ground, against known scenes, brute force and PDAL."""

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, xyz_of
from programs import needs_pdal, public, public_files

GROUND = {"op": "points.ground"}
HEIGHT = {"op": "points.height_above_ground"}
REAL_TILES = public_files(
    "ign-block/*77055_627755*", "tiles/St_Barth*", "tiles/sample_lareunion*", "tiles/autzen*"
)


def village(site, **columns):
    """A slope with a roof of 12 m by 8 m. Gives the file, and which points are on the roof."""
    x, y = np.random.default_rng(0).integers(0, 5000, (2, 20_000)) / 100
    is_roof = (abs(x - 20) < 6) & (abs(y - 30) < 4)
    return site.cloud(np.column_stack([x, y, 0.1 * x + 5 * is_roof]), **columns), is_roof


def test_a_roof_is_no_ground_unless_it_is_wider_than_the_window(site):
    source, is_roof = village(site, classification=9)
    found = site.apply(source, GROUND)
    np.testing.assert_array_equal(found.classification, np.where(is_roof, 1, 2))
    assert site.result("points.ground")["ground"] == np.sum(~is_roof)
    found = site.apply(source, GROUND | {"ground_class": 8, "only_ground": True})
    np.testing.assert_array_equal(found.classification, np.where(is_roof, 9, 8))
    assert np.mean(site.apply(source, GROUND | {"window": 1}).classification[is_roof] == 2) > 0.5


def test_returns_that_take_no_part_keep_their_class(site):
    source, _ = village(site, classification=5, return_number=1, number_of_returns=2)
    assert "no point is among" in site.run([READ, GROUND, WRITE], source)
    assert set(laspy.read(site.out / "in.las").classification) == {5}
    assert set(site.apply(source, GROUND | {"returns": "first"}).classification) == {1, 2}


def test_a_stray_point_is_an_error_and_no_huge_grid(site):
    source = site.cloud([[0, 0, 0], [1, 1, 0], [1e6, 1e6, 0]])
    assert "remove stray points" in site.refusal(source, GROUND)


@pytest.mark.parametrize("step", [GROUND, HEIGHT])
def test_degrees_are_refused_and_the_least_clouds_pass(site, step):
    assert "allow_degrees" in site.refusal(site.cloud([[2, 48, 0]], epsg=4326), step)
    for count in (0, 1, 2):
        assert len(site.apply(site.cloud(np.ones((count, 3)), classification=2), step)) == count


def heights_by_brute_force(xyz, is_ground, count=1, max_distance=np.inf, allow_extrapolation=True):
    ground = xyz[is_ground]
    squared = ((xyz[:, None, :2] - ground[None, :, :2]) ** 2).sum(axis=2)
    nearest = np.argsort(squared, axis=1, kind="stable")[:, :count]
    squared = np.take_along_axis(squared, nearest, axis=1)
    weights = np.where(squared <= max_distance**2, 1 / np.maximum(squared, 1e-30), 0)
    is_on_top = squared[:, 0] == 0
    weights[is_on_top, 1:] = 0
    is_known = weights.any(axis=1) & ~is_ground
    if not allow_extrapolation:
        is_known &= ((xyz >= ground.min(axis=0)) & (xyz <= ground.max(axis=0)))[:, :2].all(axis=1)
    under = (weights * ground[nearest, 2]).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-30)
    return np.where(is_known, xyz[:, 2] - under, 0)


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"max_distance": 1.25},
        {"count": 5},
        {"count": 64, "max_distance": 2},
        {"count": 3, "allow_extrapolation": False},
    ],
)
def test_heights_are_those_of_brute_force_with_ties_in_input_order(site, params):
    random = np.random.default_rng(4)
    xyz = random.integers(0, 100, (3000, 3)) / 4
    is_ground = (random.random(len(xyz)) < 0.4) & (xyz[:, 0] < 18)
    source = site.cloud(xyz, scale=[0.25, 0.125, 0.01], classification=1 + is_ground)
    found = site.apply(source, HEIGHT | params).height_above_ground
    np.testing.assert_allclose(found, heights_by_brute_force(xyz, is_ground, **params), atol=1e-5)


def test_heights_over_a_pile_of_copies_and_from_far_away(site):
    xyz = np.zeros((200_000, 3))
    xyz[1:, 2] = 3
    xyz[-1] = 2e7, 2e7, 8
    source = site.cloud(xyz, classification=2 - np.arange(len(xyz)) % 2)
    found = site.apply(source, HEIGHT).height_above_ground
    np.testing.assert_array_equal(found, xyz[:, 2] * (np.arange(len(xyz)) % 2))


def test_a_tile_with_no_ground_gets_zeros_and_a_warning(site):
    assert "no point has class 2" in site.run([READ, HEIGHT, WRITE], village(site)[0])
    assert not laspy.read(site.out / "in.las").height_above_ground.any()


def test_ground_beyond_the_buffer_is_warned_of(site):
    own = site.cloud([[0, 0, 1], [10, 9, 5]], "own.las", classification=[2, 1])
    other = site.cloud([[10, 0, 0], [13, 9, 3], [30, 9, 0]], "other.las", classification=[1, 2, 2])
    read = READ | {"neighbors": str(other)}
    assert "1 neighbourhood reaches" in site.run([read | {"buffer": 2}, HEIGHT, WRITE], own)
    assert "warning" not in site.run([read | {"buffer": 4}, HEIGHT, WRITE], own)
    assert laspy.read(site.out / "own.las").height_above_ground.tolist() == [0, 2]


def in_one_order(cloud):
    """PDAL's ground filter puts the returns that it looks at after the others."""
    keys = (cloud.return_number, cloud.intensity, *np.round(xyz_of(cloud), 3).T)
    return cloud[np.lexsort(keys)]


@needs_pdal
@pytest.mark.parametrize("name", REAL_TILES)
def test_ground_is_pdals(site, name):
    theirs = in_one_order(site.pdal_apply(public(name), {"type": "filters.smrf"})).classification
    for step, share in ((GROUND | {"origin": "minimum"}, 0.99), (GROUND, 0.98)):
        ours = in_one_order(site.apply(public(name), step)).classification
        assert np.mean(np.array(ours) == np.array(theirs)) >= share, step


@needs_pdal
@pytest.mark.parametrize("count", [1, 6])
def test_heights_are_pdals_but_for_ties(site, count):
    source = public("ign-block/test_data_77055_627755_LA93_IGN69.laz")
    theirs = site.pdal_apply(source, {"type": "filters.hag_nn", "count": count})
    ours = site.apply(source, HEIGHT | {"count": count})
    assert np.mean(abs(ours.height_above_ground - theirs.HeightAboveGround) < 1e-5) > 0.99
