"""Operators as functions on arrays and images."""

import ctypes
import gc
import inspect
import mmap
import pickle
import weakref

import numpy as np
import pytest
import scipy.ndimage
import scipy.sparse

from package import TEST_PLUGINS, onepath

RANDOM = np.random.default_rng(0)
MATRIX = RANDOM.random((40, 30))
PHOTO = RANDOM.integers(0, 256, (61, 47, 3), np.uint8)
LAYOUTS = {
    "dense": MATRIX,
    "fortran": np.asfortranarray(MATRIX),
    "reversed": MATRIX[::-1, ::-2],
    "broadcast": np.broadcast_to(MATRIX[0], (5, 30)),
    "big-endian": MATRIX.astype(">f8"),
    "unaligned": np.frombuffer(b"x" + MATRIX.tobytes(), offset=1).reshape(40, 30),
    "empty": MATRIX[:0],
    "lists": MATRIX.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_numpys_answer(on_backend, layout):
    given = LAYOUTS[layout]
    np.testing.assert_array_equal(onepath.array.sort(given), np.sort(given))
    np.testing.assert_array_equal(onepath.expr(given, formula="x * 2"), np.multiply(given, 2))
    assert onepath.last_report()["jobs"][0]["backend"] == on_backend


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float16", "float32", "complex128"])
def test_each_type_goes_in_and_out(dtype):
    given = (MATRIX * 3).astype(dtype)
    result = onepath.array.concat(given, given)
    assert result.dtype == dtype
    np.testing.assert_array_equal(result, np.concatenate([given, given]))


def test_a_view_shares_the_inputs_memory_and_keeps_it_alive():
    given = MATRIX.copy()
    watched = weakref.ref(given)
    view = onepath.array.transpose(given)
    assert np.shares_memory(view, given)
    del given
    np.testing.assert_array_equal(view, MATRIX.T)
    assert watched() is not None
    del view
    gc.collect()
    assert watched() is None


def test_a_view_of_a_read_only_array_is_read_only():
    assert not onepath.array.transpose(LAYOUTS["broadcast"]).flags.writeable
    assert onepath.array.sort(LAYOUTS["broadcast"]).flags.writeable


def test_results_that_are_kept_are_never_overwritten(on_backend):
    kept = [onepath.expr(np.full(size, size), formula="x + 1") for size in [3, 10**6] * 4]
    onepath.release_memory()
    assert all((result == result.size + 1).all() for result in kept)


def test_several_inputs_and_outputs(on_backend):
    np.testing.assert_allclose(onepath.expr(a=MATRIX, b=2.0, formula="a * b"), MATRIX * 2)
    s, u, vh = found = onepath.array.svd(MATRIX)
    np.testing.assert_allclose(u[:, :30] * s @ vh, MATRIX, atol=1e-12)
    assert found.s is s
    assert onepath.array.eigh(MATRIX.T @ MATRIX, vectors=False).vectors is None


def test_parameters_take_numpys_values():
    assert onepath.array.cast(MATRIX, dtype=np.float32).dtype == np.float32
    assert onepath.array.cast(MATRIX, dtype=np.dtype("int16")).dtype == np.int16
    assert onepath.array.reshape(MATRIX, np.array([2, -1])).shape == (2, 600)
    assert onepath.array.reduce(MATRIX, axis=np.int64(0), keepdims=None).shape == (30,)


def test_sparse_matrices_are_scipys(tmp_path):
    matrix = scipy.sparse.random_array((30, 40), density=0.2, rng=1)
    np.testing.assert_allclose(onepath.array.matmul(matrix, MATRIX), matrix @ MATRIX)
    onepath.array.write(matrix, path=tmp_path / "m.mtx")
    assert (onepath.array.read(tmp_path / "m.mtx") != matrix).nnz == 0
    damaged = matrix.tocsr()
    damaged.indices[3] = 40
    with pytest.raises(onepath.UsageError, match="out of range"):
        onepath.array.matmul(damaged, MATRIX)
    parts = {"indptr": damaged.indptr, "indices": damaged.indices, "values": damaged.data}
    with pytest.raises(onepath.UsageError, match="out of range"):
        onepath.array.matmul(onepath.Value("array", parts, sparse="csr", shape=[30, 40]), MATRIX)


def test_a_read_only_array_of_another_library_is_taken():
    class Foreign:
        array = np.broadcast_to([3, 1, 2], 3)
        __dlpack__ = array.__dlpack__
        __dlpack_device__ = array.__dlpack_device__

    assert onepath.array.sort(Foreign()).tolist() == [1, 2, 3]


def test_an_image_comes_back_as_it_went_in(on_backend):
    np.testing.assert_array_equal(onepath.image.rotate(PHOTO, 90, expand=True), np.rot90(PHOTO))
    grey = PHOTO[::2, :, 1].astype(np.float32)[:, ::-1]
    blurred = onepath.image.gaussian_blur(grey, sigma=2)
    np.testing.assert_allclose(blurred, scipy.ndimage.gaussian_filter(grey, 2, mode="mirror"), 1e-5)

    placed = onepath.Image(PHOTO, geotransform=[100, 2, 0, 500, 0, -2])
    cropped = onepath.image.crop(placed, x=3, y=4)
    assert cropped.attributes["geotransform"] == [106, 2, 0, 492, 0, -2]
    np.testing.assert_array_equal(cropped, PHOTO[4:, 3:])


def test_four_integer_channels_have_alpha_unless_told():
    pair = np.array([[[255, 255, 255, 255], [0, 0, 0, 0]]], np.uint8)
    assert onepath.image.resize(pair, width=1, height=1).tolist() == [[[255, 255, 255, 128]]]
    plain = onepath.image.resize(onepath.Image(pair, alpha=False), width=1, height=1)
    assert plain.pixels.tolist() == [[[128] * 4]]


def fenced(array, at_end):
    """A copy that touches memory which no one may read, at its start or its end."""
    size = -(-array.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    block = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), np.uint8)
    for fence in (block[: mmap.PAGESIZE], block[-mmap.PAGESIZE :]):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(fence.ctypes.data), fence.size, 0) == 0
    start = mmap.PAGESIZE + (size - array.nbytes if at_end else 0)
    copy = block[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


REQUIRED = {
    "angle": 33,
    "formula": "x * 2",
    "index": "1:",
    "kernel": [[1, 2], [3, 4]],
    "key": "data",
    "operation": "open",
    "shape": -1,
    "sigma": 1.5,
}
OWN = {
    "image.resize": {"width": 20},
    "image.pad": {"size": 2},
    "image.warp_affine": {"matrix": [1, 0.2, 0, 0, 1, 0]},
    "image.warp_perspective": {"matrix": [1, 0.2, 0, 0, 1, 0, 0.001, 0, 1]},
}
ON_GRIDS = [
    name
    for name, declared in onepath.operators().items()
    if declared["role"] == "compute"
    and declared["plugin"] in ("array", "image")
    and {port["kind"] for port in declared["inputs"]} in ({"image"}, {"array"})
]


@pytest.mark.parametrize("name", ON_GRIDS)
def test_no_operator_reads_past_a_programs_array_or_needs_it_aligned(name):
    declared = onepath.operators()[name]
    required = [param["name"] for param in declared["params"] if param["required"]]
    params = OWN.get(name) or {key: REQUIRED[key] for key in required}
    samples = [
        PHOTO,
        PHOTO[..., :1],
        PHOTO[..., [0, 1, 2, 0]],
        PHOTO.astype("u2"),
        PHOTO.astype("f4"),
    ]
    if declared["inputs"][0]["kind"] == "array":
        samples = [(MATRIX.T @ MATRIX)[:27, :27].astype(dtype) for dtype in ("f4", "f8")]
    tried = 0
    for sample in samples:
        try:
            expected = onepath.operator(name)(*[sample.copy()] * len(declared["inputs"]), **params)
        except onepath.Error:
            continue  # it takes other channels
        for at_end in (False, True):
            inputs = [fenced(sample, at_end)] * len(declared["inputs"])
            np.testing.assert_equal(onepath.operator(name)(*inputs, **params), expected)
        tried += 1
    assert tried > 0


def test_a_file_keeps_its_name_whatever_that_holds(tmp_path):
    path = tmp_path / "$a {b} é\udcff.npy"
    assert onepath.array.write(MATRIX, path=path) == [path]
    np.testing.assert_array_equal(onepath.array.read(path), MATRIX)
    with pytest.raises(onepath.UsageError, match="exists"):
        onepath.array.write(PHOTO, path=path)
    onepath.array.write(PHOTO, path=path, overwrite=True)
    np.testing.assert_array_equal(np.load(path), PHOTO)


def test_a_third_partys_operator_is_a_function_too():
    with pytest.raises(AttributeError):
        _ = onepath.table
    with onepath.options(plugin_dir=TEST_PLUGINS):
        scaled = onepath.table.scale({"x": [1.0, 2.0]}, factor=3, from_="x", to="y")
        assert "scale" in dir(onepath.table)
    assert (scaled.kind, scaled["y"].tolist()) == ("table", [3, 6])


def test_a_function_shows_its_declaration_and_can_be_pickled():
    rotate = onepath.image.rotate
    assert str(inspect.signature(rotate)).startswith("(image, /, angle, *, expand=False,")
    assert "counter-clockwise" in rotate.__doc__
    assert pickle.loads(pickle.dumps(rotate)) is rotate


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: onepath.image.rotat, AttributeError, "did you mean 'rotate'"),
        (lambda: onepath.image.rotate(PHOTO, angel=3), TypeError, "did you mean 'angle'"),
        (lambda: onepath.image.rotate(PHOTO, 1, 2), TypeError, "too many"),
        (lambda: onepath.image.rotate(PHOTO, 1, angle=2), TypeError, "twice"),
        (lambda: onepath.image.rotate(angle=2), TypeError, "lacks its input 'image'"),
        (lambda: onepath.image.rotate(PHOTO), ValueError, "^image.rotate needs 'angle'"),
        (lambda: onepath.image.rotate(PHOTO, "a"), ValueError, "'angle' must be a number"),
        (lambda: onepath.image.rotate(PHOTO, np.nan), ValueError, "cannot be given"),
        (lambda: onepath.image.rotate(PHOTO[0, 0], 1), onepath.Error, "two or three axes"),
        (lambda: onepath.array.sort(["a"]), onepath.UsageError, "array of numbers"),
        (lambda: onepath.array.sort(np.ma.array([1])), onepath.UsageError, "masked"),
        (lambda: onepath.array.sort(np.ones(2, np.longdouble)), onepath.UsageError, "'data'"),
        (lambda: onepath.array.solve(np.ones((2, 2)), [1, 2]), onepath.Error, "singular"),
        (lambda: onepath.array.random([2**20, 2**25]), MemoryError, "memory"),
        (lambda: onepath.array.read("/no/such.npy"), onepath.Error, "/no/such.npy"),
        (lambda: onepath.configure(treads=2), onepath.UsageError, "--threads"),
        (lambda: onepath.kernel(MATRIX, source="", entry="f"), onepath.UsageError, "allow-code"),
    ],
)
def test_a_mistake_raises_an_exception_that_names_it(call, error, words):
    with pytest.raises(error, match=words):
        call()
    assert onepath.array.sort([2, 1]).tolist() == [1, 2]


def test_a_pipeline_is_one_job_with_one_transfer_each_way():
    pipeline = onepath.Pipeline(
        [
            {"op": "input", "kind": "array", "id": "a"},
            {"op": "input", "kind": "array", "id": "b"},
            {"op": "array.matmul", "inputs": ["a", "b"]},
            {"op": "output"},
            {"op": "array.reduce"},
            {"op": "output"},
        ],
        backend="sim",
    )
    with onepath.TransferTracker() as tracker:
        product, total = pipeline(MATRIX, b=MATRIX.T)
    np.testing.assert_allclose(product, MATRIX @ MATRIX.T)
    np.testing.assert_allclose(total, product.sum())
    figures = tracker.statistics()
    assert (figures["total_uploads"], figures["total_downloads"]) == (1, 1)
    with pytest.raises(TypeError, match="takes these inputs: a, b"):
        pipeline(MATRIX)


def test_the_tracker_finds_an_array_that_is_uploaded_again_and_again():
    with onepath.options(backend="sim"), onepath.TransferTracker() as tracker:
        for _ in range(3):
            onepath.array.sort(MATRIX)
            onepath.array.sort(MATRIX + 1)
    onepath.array.sort(MATRIX)
    tracker.record("download", 2**20, 1.0)
    figures = tracker.statistics()
    assert (figures["total_uploads"], figures["redundant_uploads"]) == (6, 2)
    assert figures["total_downloads"] == 7
    assert [hot["uses"] for hot in figures["hot_data"]] == [3]
