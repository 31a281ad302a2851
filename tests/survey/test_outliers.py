"""points.outliers, against SciPy's tree and PDAL."""

import laspy
import numpy as np
import pytest
from scipy.spatial import cKDTree

from clouds import READ, WRITE, xyz_of
from programs import needs_pdal, public

OUTLIERS = {"op": "points.outliers"}


def dust(count=6000):
    """A dense sheet in a thin cloud, on a grid of 0.25, where distances are exact and often tie."""
    random = np.random.default_rng(3)
    xyz = random.integers(0, 120, (count, 3)) / 4
    xyz[count // 4 :, 2] = 0
    return xyz


@pytest.mark.parametrize(("mean_k", "multiplier"), [(1, 1), (8, 2), (40, 0.5), (100, -0.3)])
def test_statistical_noise_is_far_above_the_mean_distance(site, mean_k, multiplier):
    xyz = dust()
    means = cKDTree(xyz).query(xyz, mean_k + 1)[0].sum(axis=1) / mean_k
    threshold = means.mean() + multiplier * means.std(ddof=1)
    step = OUTLIERS | {"mean_k": mean_k, "multiplier": multiplier}
    found = site.apply(site.cloud(xyz, classification=3), step)
    np.testing.assert_array_equal(found.classification, np.where(means > threshold, 7, 3))
    assert site.result("points.outliers")["threshold"] == pytest.approx(threshold, rel=1e-6)
    assert site.result("points.outliers")["outliers"] == np.sum(means > threshold) > 0


@pytest.mark.parametrize(("radius", "min_k"), [(1, 2), (0.25, 1), (2.5, 40), (9, 1200), (1, 0)])
def test_radius_noise_has_few_others_within_it_edge_included(site, radius, min_k):
    xyz = dust()
    others = cKDTree(xyz).query_ball_point(xyz, radius + 1e-9, return_length=True) - 1
    step = OUTLIERS | {"method": "radius", "radius": radius, "min_k": min_k, "class": 18}
    found = site.apply(site.cloud(xyz, scale=[0.01, 0.05, 0.001]), step)
    np.testing.assert_array_equal(found.classification, np.where(others < min_k, 18, 0))


@pytest.mark.parametrize("count", [0, 1, 2, 100_000])
def test_copies_of_one_point_are_noise_only_if_too_few(site, count):
    source = site.cloud(np.ones((count, 3)))
    assert not np.any(site.apply(source, OUTLIERS).classification)
    found = site.apply(source, OUTLIERS | {"method": "radius"})
    assert np.sum(found.classification == 7) == (count if count < 3 else 0)


def test_a_neighbouring_tile_keeps_a_point_company(site):
    site.cloud([[0, 0, 0], [0, 20, 0], [19.9, 10, 0]], "tiles/a.las")
    site.cloud([[20.1, 10, 0], [40, 0, 0], [40, 20, 0]], "tiles/b.las")
    step = OUTLIERS | {"method": "radius", "min_k": 1}
    site.run([READ | {"buffer": 2}, step, WRITE], site.folder / "tiles")
    assert list(laspy.read(site.out / "a.las").classification) == [7, 7, 0]
    assert site.result("points.outliers")["outliers"] == 2
    assert "1 neighbourhood reaches past the buffer" in site.run(
        [READ | {"buffer": 0.05}, step, WRITE], site.folder / "tiles"
    )


def test_degrees_are_refused(site):
    assert "allow_degrees" in site.refusal(site.cloud([[2, 48, 0]], epsg=4326), OUTLIERS)


@needs_pdal
@pytest.mark.parametrize("method", ["statistical", "radius"])
def test_labels_are_pdals_but_for_ties(site, method):
    source = public("ign-block/test_data_77055_627760_LA93_IGN69.laz")
    ours = site.apply(source, OUTLIERS | {"method": method})
    theirs = site.pdal_apply(source, {"type": "filters.outlier", "method": method})
    assert np.sum(ours.classification == 7) > 10
    differ = xyz_of(ours)[np.array(ours.classification) != np.array(theirs.classification)]
    second_other = cKDTree(xyz_of(ours)).query(differ, 3)[0][:, 2]
    np.testing.assert_allclose(second_other, 1, atol=1e-6)
