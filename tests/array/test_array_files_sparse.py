"""array.read and array.write on Matrix Market files and sparse .npz files, against SciPy."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from array_files import DTYPES, Files, assert_canonical, info, public_arrays
from arrays import assert_same, noise

BANNER = "%%MatrixMarket matrix "
REAL = BANNER + "coordinate real general\n"


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


def scattered(shape=(12, 18), count=90, dtype="f8"):
    """Out of order, with duplicates whose sums are exact in any order."""
    random = np.random.default_rng(count)
    places = [random.integers(max(extent, 1), size=count) for extent in shape]
    values = np.round(noise(count, "c16") * 8) / 2
    values = values if np.dtype(dtype).kind == "c" else np.abs(values.real)
    return scipy.sparse.coo_array((values.astype(dtype), places), shape)


def assert_as_mmread(files, path):
    expected = scipy.io.mmread(path, spmatrix=False)
    if scipy.sparse.issparse(expected):
        assert_canonical(files.matrix(path), expected)
        expected = expected.toarray()
    assert_same(files.array(path, dense=True), expected)


@pytest.mark.parametrize("path", public_arrays("mtx/*.mtx"))
def test_a_public_mtx_reads_as_in_scipy(files, path):
    if path.name.startswith("invalid_"):
        cause = (
            "truncated" if "truncated" in path.name else "line 5: the row '5000' is out of range"
        )
        assert cause in files.refusal(path)
    else:
        assert_as_mmread(files, path)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dia", "bsr"])
@pytest.mark.parametrize("shape", [(12, 18), (18, 6), (6, 6)])
def test_each_of_scipys_formats_reads(files, form, shape):
    matrix = scattered(shape, 0 if shape == (6, 6) else 40)
    matrix = matrix.tobsr((2, 3)) if form == "bsr" else matrix.asformat(form)
    path = files.save(matrix)
    assert_canonical(files.matrix(path), matrix, "csc" if form == "csc" else "csr")
    assert_same(files.array(path, dense=True, dtype="float32"), matrix.toarray().astype("f4"))


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype != "f2"])
def test_duplicates_of_each_type_are_summed(files, dtype):
    matrix = scattered(dtype=dtype)
    assert_canonical(files.matrix(files.save(matrix)), matrix)
    converted = files.matrix(files.save(matrix), dtype="complex128")
    assert_canonical(converted, matrix.tocsr().astype("c16"))


def save_members(files, **changes):
    members = {
        "format": "csr",
        "shape": [2, 3],
        "indptr": [0, 3, 4],
        "indices": [2, 0, 2, 1],
        "data": [1.0, 2.0, 3.0, 4.0],
    } | changes
    np.savez(files.folder / "m.npz", **{k: v for k, v in members.items() if v is not None})
    return files.folder / "m.npz"


def test_rows_that_are_out_of_order_are_sorted_and_summed(files):
    path = save_members(files)
    assert_canonical(files.matrix(path), scipy.sparse.csr_array([[2.0, 0, 4], [0, 4, 0]]))
    assert files.array(path, key="indices").tolist() == [2, 0, 2, 1]
    assert info(path)["attributes"] == {"format": "NPZ", "sparse": "csr", "shape": [2, 3]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"indices": [2, 0, 3, 1]}, "'indices' holds a number that is out of range"),
        ({"indices": np.array([2, 0, -1, 1], "i4")}, "out of range"),
        ({"indices": [2, 0, 2**32, 1]}, "out of range"),
        ({"indices": [2, 0, 1]}, "'indices' has the wrong length"),
        ({"indices": [2.0, 0, 1, 1]}, "does not hold integers"),
        ({"indices": None}, "'indices' is missing"),
        ({"indptr": [0, 4, 3]}, "does not ascend"),
        ({"indptr": [1, 3, 4]}, "does not ascend"),
        ({"indptr": [0, 3, 5]}, "'indptr' holds a number that is out of range"),
        ({"shape": [2, 2**31]}, "beyond 32-bit indices"),
        ({"shape": [2, -3]}, "'shape' holds a negative number"),
        ({"shape": [6]}, "not a matrix"),
        ({"format": "lil"}, "'lil' is not one of SciPy's"),
        ({"format": "coo", "row": [0, 0, 1, 2], "col": [0, 1, 2, 0]}, "'row' holds a number"),
        ({"format": "bsr", "data": np.ones((4, 2, 2))}, "do not tile"),
    ],
)
def test_a_bad_sparse_npz_is_refused_with_the_cause(files, changes, cause):
    assert cause in files.refusal(save_members(files, **changes))


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric", "hermitian"])
@pytest.mark.parametrize("dtype", ["i8", "f8", "c16"])
def test_each_field_and_symmetry_reads(files, dtype, symmetry, is_sparse):
    half = scattered((7, 7), 20, dtype).toarray()
    mirrored = {"symmetric": half.T, "skew-symmetric": -half.T, "hermitian": half.T.conj()}
    matrix = half + mirrored[symmetry] if symmetry in mirrored else half[:5]
    path = files.folder / "m.mtx"
    scipy.io.mmwrite(
        path, scipy.sparse.coo_array(matrix) if is_sparse else matrix, symmetry=symmetry
    )
    assert_as_mmread(files, path)
    assert_same(files.array(path, dense=True, dtype="complex64"), matrix.astype("c8"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_an_mtx_from_an_editor_or_from_fortran_reads(files, encoding, end):
    lines = [REAL, "% größe", "\t2 2 3 ", "2\t1\t+1.5D+01", "", "% more", " 1 2 -.5", "1 1 1e999"]
    path = files.put("m.mtx", end.join(lines).encode(encoding))
    assert files.array(path, dense=True).tolist() == [[np.inf, -0.5], [15, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 2 1\n1 1 1\n", "not a Matrix Market file"),
        ("%%MatrixMarket vector array real general\n", "object is 'vector'"),
        (BANNER + "coordinate real\n1 1 0\n", "symmetry is ''"),
        (BANNER + "array pattern general\n1 1\n", "only a coordinate matrix"),
        (BANNER + "array real symmetric\n2 3\n", "not square"),
        (BANNER + f"array real general\n{2**40} {2**40}\n", "overflows"),
        (BANNER + "array real general\n1 2\n1 2\n3\n", "line 3: '2' follows a whole entry"),
        (BANNER + "array integer general\n1 1\n1.5\n", "'1.5' is not a 64-bit integer"),
        (BANNER + f"array integer general\n1 1\n{2**63}\n", "is not a 64-bit integer"),
        (BANNER + "array complex general\n1 1\n1.5\n", "line 3: the imaginary part is missing"),
        (REAL, "the matrix's size is missing"),
        (REAL + "2 2\n", "line 2: '2 2' is not the numbers of rows, columns and entries"),
        (REAL + "2 -2 0\n", "is not the numbers of rows"),
        (REAL + f"2 2 {10**15}\n1 1 1\n", "truncated"),
        (REAL + f"{2**31} 2 0\n", "beyond 32-bit indices"),
        (REAL + "2 2 2\n1 1 1\n", "claims 2 entries, but the file has 1"),
        (REAL + "2 2 1\n1 1 1\n2 2 1\n", "line 4: '2 2 1' follows the 1 entries"),
        (REAL + "2 2 1\n1 0 1\n", "line 3: the column '0' is out of range"),
        (REAL + "2 2 1\n1 1 1,5\n", "line 3: the value '1,5' is not a number"),
        (REAL + "2 2 1\n1 1\n", "line 3: the value is missing"),
    ],
)
def test_a_bad_mtx_is_refused_with_the_cause(files, text, cause):
    assert cause in files.refusal(files.put("bad.mtx", text))


@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize(("dtype", "count"), [("i8", 0), ("u8", 50), ("c16", 50), ("f8", 150_000)])
def test_a_sparse_matrix_is_written_as_coordinates(files, form, dtype, count):
    matrix = scattered((900, 70_000), count, dtype).asformat(form)
    path = files.convert(files.save(matrix), "m.mtx")
    assert_canonical(scipy.io.mmread(path, spmatrix=False).tocsr(), matrix)
    assert_canonical(files.matrix(path), matrix)


@pytest.mark.parametrize("shape", [(), (4,), (3, 5), (0, 2)])
@pytest.mark.parametrize("dtype", ["i8", "f8", "c16"])
def test_a_dense_matrix_is_written_as_an_array(files, shape, dtype):
    array = noise(shape, dtype)
    path = files.convert(files.save(array), "m.mtx")
    expected = array if array.ndim == 2 else array.reshape(-1, 1)
    assert_same(files.array(path), expected)
    if array.size > 0:
        assert_same(scipy.io.mmread(path), expected)


def test_a_format_refuses_what_it_cannot_hold(files):
    for target in "never.npy", "never.csv":
        assert "cannot hold a sparse matrix" in files.refusal(files.save(scattered()), target)
    for target in "never.mtx", "never.csv":
        assert "the shape is (2, 3, 4)" in files.refusal(files.save(noise((2, 3, 4))), target)
