"""points.features with several k, and its warning at the edge of a buffer."""

import re

import numpy as np
import pytest
from scipy.spatial import cKDTree

from clouds import READ, WRITE

NAMES = ["normal_x", "planarity", "eigenvalue_3", "neighbor_count", "neighbor_distance"]
FEATURES = {"op": "points.features", "features": NAMES}


@pytest.mark.parametrize("scales", [[20, 5], [3, 10, 31, 32], [12, 64], [8, 65, 200]])
@pytest.mark.parametrize(("count", "side"), [(4000, 5000), (4000, 18), (9, 50)])
def test_each_scale_has_the_bits_of_its_own_search(site, scales, count, side):
    source = site.cloud(np.random.default_rng(1).integers(0, side, (count, 3)) / 100)
    found = site.apply(source, FEATURES | {"k": scales})
    columns = [f"{name}_k{k}" for k in sorted(scales) for name in NAMES]
    assert list(found.point_format.extra_dimension_names) == columns
    for k in scales:
        alone = site.apply(source, FEATURES | {"k": k})
        for name in NAMES:
            np.testing.assert_array_equal(found[f"{name}_k{k}"], alone[name], f"{name} {k}")


@pytest.mark.parametrize("scales", [[], [10, 10], list(range(3, 12)), [10, 2]])
def test_a_bad_list_is_bad_usage(site, scales):
    assert "k" in site.refusal(site.cloud([[0, 0, 0]]), FEATURES | {"k": scales}, status=2)


@pytest.mark.parametrize("search", [{"k": 20}, {"k": [5, 20]}, {"radius": 0.505}])
def test_neighbourhoods_that_reach_past_the_buffer_are_counted(site, search):
    xyz = np.random.default_rng(2).integers(0, [2000, 1000, 20], (6000, 3)) / 100
    xyz[:2, 0] = 9.99, 10
    is_own = xyz[:, 0] < 10
    west = site.cloud(xyz[is_own], "west.las")
    read = READ | {"neighbors": str(site.cloud(xyz[~is_own], "east.las"))}
    own = xyz[is_own]
    reach = search.get("radius") or cKDTree(xyz).query(own, 20)[0][:, -1]
    expected = np.sum(own[:, 0] + reach > 10.2 + 1e-6)

    messages = site.run([read | {"buffer": 0.2}, FEATURES | search, WRITE], west)
    assert re.findall(r"(\d+) neighbourhoods reach past", messages) == [str(expected)]
    assert "warning" not in site.run([read | {"buffer": 2}, FEATURES | search, WRITE], west)
