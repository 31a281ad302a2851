"""points.patches."""

import laspy
import numpy as np
import pytest

from clouds import READ, xyz_of

COUNT = 4000


@pytest.fixture
def source(site):
    """Coarse enough for ties, and with unequal scales."""
    random = np.random.default_rng(1)
    return site.cloud(
        random.integers(0, 160, (COUNT, 3)) / 4 + np.array([7e5, 6e6, 0]),
        scale=[0.25, 0.125, 0.01],
        classification=random.integers(1, 4, COUNT),
        echo=random.normal(size=COUNT).astype("f4"),
    )


def patches(site, source, *options, before=(READ,), **parameters):
    site.run([*before, {"op": "points.patches", **parameters}], source, *options)
    with np.load(min(site.out.glob("*.npz"))) as arrays:
        return dict(arrays)


def test_a_patch_is_the_nearest_points_in_the_plane(site, source):
    cloud = laspy.read(source)
    xyz = xyz_of(cloud)
    found = patches(site, source, count=20, size=150, columns=["Classification", "echo", "z"])
    assert {name: (array.dtype, array.shape) for name, array in found.items()} == {
        "xyz": (np.float32, (20, 150, 3)),
        "center": (np.float64, (20, 3)),
        "index": (np.int64, (20, 150)),
        "classification": (np.uint8, (20, 150)),
        "echo": (np.float32, (20, 150)),
        "z": (np.float64, (20, 150)),
    }
    index, centers = found["index"], found["center"][:, None]
    assert (xyz == centers).all(axis=2).any(axis=1).all()
    distances = ((xyz - centers)[..., :2] ** 2).sum(axis=2)
    np.testing.assert_array_equal(index, np.argsort(distances, kind="stable")[:, :150])
    np.testing.assert_allclose(found["xyz"], xyz[index] - centers, rtol=0, atol=4e-6)
    for name in ("classification", "echo", "z"):
        np.testing.assert_array_equal(found[name], np.array(cloud[name])[index])


def test_a_square_is_sampled_evenly_and_repeats_only_when_short(site, source):
    xyz = xyz_of(laspy.read(source))
    found = patches(site, source, count=200, size=200, length=10)
    short, places = 0, []
    for index, center in zip(found["index"], found["center"], strict=True):
        inside = np.flatnonzero((np.abs(xyz - center)[:, :2] <= 5).all(axis=1))
        assert np.isin(index, inside).all()
        assert len(set(index)) == min(len(inside), 200)
        short += len(inside) < 200
        places.append(xyz[index[:50]].mean(axis=0) - xyz[inside].mean(axis=0))
    assert 0 < short < 200
    assert site.result("points.patches") == {"patches": 200, "padded": short}
    assert np.abs(np.mean(places, axis=0)[:2]).max() < 0.15  # five standard errors


def test_only_the_seed_changes_the_patches(site, source):
    def draw(*options):
        return patches(site, source, *options, size=50, length=10)["index"]

    first = draw("--seed=1", "--threads=1")
    np.testing.assert_array_equal(first, draw("--seed=1", "--threads=3"))
    assert (first != draw("--seed=2")).mean() > 0.9


def test_borrowed_points_fill_patches_and_are_never_centres(site):
    site.cloud([[8, 1, 0], [9, 1, 0]], "tiles/a.las")
    site.cloud([[11, 1, 0], [30, 1, 0]], "tiles/b.las")
    found = patches(site, site.folder / "tiles", before=[READ | {"buffer": 5}], size=3)
    assert set(found["center"][:, 0]) == {8, 9}
    assert set(map(tuple, found["index"])) == {(0, 1, -1), (1, 0, -1)}


def test_few_points_are_repeated_and_none_give_no_patch(site):
    source = site.cloud([[0, 0, 0], [1, 0, 0], [2, 0, 9]])
    found = patches(site, source, count=9, size=5, where="z < 9")
    assert set(map(tuple, found["index"])) == {(0, 1, 0, 1, 0), (1, 0, 1, 0, 1)}
    found = patches(site, source, size=5, columns="intensity", where="z < 0")
    assert (found["xyz"].shape, found["intensity"].shape) == ((0, 5, 3), (0, 5))


def test_faults_are_named(site):
    source = site.cloud([1, 2, 3], epsg=4326, index=1)
    step = {"op": "points.patches"}
    assert "allow_degrees" in site.refusal(source, step)
    step["allow_degrees"] = True
    assert "its own array 'index'" in site.refusal(source, step | {"columns": "index"})
    assert "memory" in site.refusal(source, step | {"count": 2**24, "size": 2**24})
