"""What must hold for any input, on inputs and pipelines that are drawn from a seed."""

import json

import laspy
import numpy as np
import pytest
import scipy.sparse

from array_files import DTYPES, Files, assert_canonical
from arrays import assert_same
from clouds import READ, WRITE, write_cloud
from programs import onepath

SEEDS = range(12)


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def any_bits(random, dtype, shape):
    """Noise, or runs of it, which take a codec other ways."""
    size = np.dtype(dtype).itemsize
    rows = random.integers(0, 2 if dtype == "?" else 256, (int(np.prod(shape)), size), "u1")
    rows = rows[np.arange(len(rows)) // pick(random, 1, 3, 500)]
    return rows.view(dtype).reshape(shape)


def through(folder, source, reader, *formats):
    for number, extension in enumerate(formats):
        onepath("apply", reader, source, "-o", source := folder / f"{number}.{extension}")
    return source


@pytest.mark.parametrize("seed", range(22))
def test_any_las_records_survive_laz_and_laszip_reads_them(tmp_path, seed):
    random = np.random.default_rng(seed)
    header = laspy.LasHeader(point_format=seed % 11)
    for number in range(random.integers(4)):
        header.add_extra_dim(laspy.ExtraBytesParams(f"e{number}", pick(random, "u1", "i2", "3f4")))
    count = pick(random, 1, 2, 700, 700, 50_001)
    points = laspy.ScaleAwarePointRecord.zeros(count, header=header)
    points.array[:] = any_bits(random, points.array.dtype, count)
    if seed % 11 > 5 and seed > 10:
        points.scanner_channel[:] = 2
    laspy.LasData(header, points).write(tmp_path / "in.las")
    back = through(tmp_path, tmp_path / "in.las", "points.read", "laz", "las")
    assert laspy.read(back).points.array.tobytes() == points.array.tobytes()
    theirs = laspy.read(tmp_path / "0.laz", laz_backend=laspy.LazBackend.Laszip)
    for name in header.point_format.extra_dimension_names:
        assert theirs.points.array[name].tobytes() == points.array[name].tobytes()


@pytest.mark.parametrize("seed", SEEDS)
def test_any_table_of_points_survives_the_other_formats(tmp_path, seed):
    random = np.random.default_rng(seed)
    more = [(f"c{i}", pick(random, "u1", "i2", "i4", "f4", "f8")) for i in range(seed % 4)]
    table = np.zeros(pick(random, 1, 5, 3000), [*((axis, "f8") for axis in "xyz"), *more])
    for name in table.dtype.names:
        table[name] = random.random(len(table)) * pick(random, 1e-3, 1, 250)
    table["x"] += pick(random, 0, -651_000)
    np.save(tmp_path / "in.npy", table)
    formats = random.permutation(["ply", "csv", "xyz"])
    back = np.load(through(tmp_path, tmp_path / "in.npy", "points.read", *formats, "npy"))
    assert back.dtype.names == table.dtype.names
    np.testing.assert_array_equal(back.astype(table.dtype), table)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_array_and_any_sparse_matrix_survive(tmp_path, seed):
    random, files = np.random.default_rng(seed), Files(tmp_path)
    array = any_bits(random, pick(random, *DTYPES), random.integers(0, 9, random.integers(5)))
    archive = files.convert(files.save(array), "a.npz", write={"compress": seed % 2 == 0})
    assert files.array(archive).tobytes() == array.tobytes()
    shape, dtype = random.integers(1, 40, 2), pick(random, "f8", "c16")
    matrix = scipy.sparse.random_array(shape, density=random.random(), dtype=dtype, rng=random)
    assert_canonical(files.matrix(files.convert(files.save(matrix), "a.mtx")), matrix)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_image_survives_the_lossless_formats(tmp_path, seed):
    random = np.random.default_rng(seed)
    shape = (*random.integers(1, 300, 2), seed % 4 + 1)
    np.save(tmp_path / "in.npy", pixels := any_bits(random, pick(random, "u1", "u2"), shape))
    formats = random.permutation(["png", "tif", "pam"])
    back = np.load(through(tmp_path, tmp_path / "in.npy", "image.read", *formats, "npy"))
    assert_same(back.reshape(shape), pixels)


def cloud_job(random, folder):
    """Even ground, clumps, or a coarse grid that is full of ties."""
    xyz = random.random((int(random.integers(30_000, 40_000)), 3)) * [90, 60, 4]
    xyz = pick(random, xyz, xyz**2 / 50, xyz.round())
    steps = [READ]
    for number in range(random.integers(1, 3)):
        reach = pick(random, {"k": int(random.integers(3, 33))}, {"radius": 0.2})
        steps.append({"op": "points.features", **reach})
        steps.append({"op": "expr", "formula": "planarity * z", "column": f"c{number}"})
    return [*steps, WRITE], write_cloud(folder / "in.las", xyz), "2M"


def image_job(random, folder):
    shape = (*random.integers(500, 700, 2), pick(random, 1, 3))
    pixels = random.integers(0, 256, shape).astype(pick(random, "u2", "f4"))
    np.save(folder / "in.npy", pixels)
    choices = [
        {"op": "image.rotate", "angle": random.uniform(-180, 180)},
        {"op": "image.gaussian_blur", "sigma": random.uniform(0.5, 3)},
        {"op": "image.resize", "scale": random.uniform(0.7, 1.4)},
        {"op": "image.median", "size": 3},
        {"op": "image.flip"},
    ]
    steps = [{"op": "image.read"}, *random.choice(choices, 3), {"op": "image.write"}]
    return steps, folder / "in.npy", "768K"


@pytest.mark.large
@pytest.mark.parametrize("seed", SEEDS)
def test_threads_a_device_and_chunks_change_no_byte(tmp_path, seed):
    steps, source, little = (cloud_job, image_job)[seed % 2](np.random.default_rng(seed), tmp_path)
    (tmp_path / "p.json").write_text(json.dumps({"steps": steps}))

    def outcome(*options):
        files = [tmp_path / "p.json", source, "-o", tmp_path / "out", "--report", tmp_path / "r"]
        onepath("run", *files, "--overwrite", *options)
        (job,) = json.loads((tmp_path / "r").read_text())["jobs"]
        return (tmp_path / "out" / source.name).read_bytes(), job["chunks"] > 1

    expected, _ = outcome("--backend=cpu", "--threads=1")
    assert outcome("--backend=cpu", "--threads=5") == (expected, False)
    assert outcome("--backend=sim") == (expected, False)
    assert outcome("--backend=sim", f"--device-memory={little}") == (expected, True)
