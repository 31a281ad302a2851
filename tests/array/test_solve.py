import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg

from arrays import Sheet, noise

TYPES = ["float32", "float64", "complex64", "complex128"]


def conditioned(side, condition, dtype="float64", small=1):
    """With singular values of 1, except for `small` of them."""
    left, right = (np.linalg.qr(noise((side, side), seed=seed))[0] for seed in (1, 2))
    values = np.where(np.arange(side) < small, 1 / condition, 1)
    return (left * values @ right).astype(dtype)


def laplacian(side):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line))


def expect_solution(sheet, found, a, b):
    dtype = np.linalg.solve(a, b).dtype
    wide = np.promote_types(dtype, "f8")
    condition = np.linalg.cond(a.astype(wide)).max() if a.size else 1
    expected = np.linalg.solve(a.astype(wide), b.astype(wide)).astype(dtype)
    sheet.expect(found, expected, 10 * condition * np.finfo(dtype).eps)


def test_solutions_are_numpys(sheet):
    shapes = [((1, 1), (1,)), ((5, 5), (5,)), ((5, 5), (5, 3)), ((4, 5, 5), (4, 5, 2))]
    shapes += [((2, 1, 5, 5), (3, 5, 1)), ((4, 5, 5), (5,)), ((0, 0), (0,)), ((5, 5), (5, 0))]
    shapes += [((5, 5), (2, 3, 5, 2)), ((1, 1, 70, 70), (9, 70, 3))]
    shapes += [((0, 5, 5), (5,)), ((70, 70), (70,)), ((2, 257, 257), (257, 130))]
    for dtype in TYPES:
        for left, right in shapes:
            a, b = noise(left, dtype), noise(right, dtype, seed=1)
            found = sheet.step("array.solve", sheet.strided(a), sheet.strided(b))
            expect_solution(sheet, found, a, b)
    pairs = [(noise((900, 900)), noise(900)), (noise((70_000, 2, 2)), noise(2))]
    pairs += [
        (noise((4, 4), "int8"), noise(4, "float32")),
        (np.eye(3)[::-1], noise(3, "complex64")),
    ]
    pairs += [(np.eye(3) * 1e-200, noise(3)), (np.eye(3) * 1e200, noise(3))]
    for a, b in pairs:
        expect_solution(sheet, sheet.step("array.solve", a, b), a, b)
    sheet.run()


def test_an_ill_conditioned_system_that_is_not_singular_is_solved(sheet):
    matrices = [conditioned(100, 1e14), conditioned(100, 1e5, "float32"), np.diag([1, 3e-16])]
    for a in (*matrices, scipy.linalg.hilbert(11), conditioned(300, 1e12, small=150)):
        assert np.linalg.cond(a.astype(float), 1) * np.finfo(a.dtype).eps < 1
        b = np.ones(len(a), a.dtype)

        def check(x, a=a, b=b):
            assert abs(a @ x - b).max() < 100 * np.finfo(a.dtype).eps * abs(x).max()

        sheet.then(sheet.step("array.solve", a, b), check)
    sheet.run()


@pytest.mark.parametrize(
    ("a", "message"),
    [
        (np.zeros((40, 40)), "the matrix is singular"),
        (np.arange(1.0, 10).reshape(3, 3), "the matrix is singular"),
        (np.diag([1, 2e-16]), "is about 2e-16, below the epsilon of float64"),
        (scipy.linalg.hilbert(12), "is singular"),
        (conditioned(300, 1e8, "complex64"), "below the epsilon of complex64"),
        (conditioned(300, 1e15, small=150), "is singular"),
        (np.stack([np.eye(2), np.ones((2, 2))])[None], "the matrix at (0, 1) is singular"),
        (scipy.sparse.csr_array(np.ones((2, 2))), "is singular"),
        (np.diag([1, np.nan]), "holds NaN or infinity"),
    ],
)
def test_a_singular_system_is_an_error(sheet, a, message):
    sheet.step("array.solve", a, np.zeros(a.shape[-1], a.dtype))
    assert message in sheet.refusal()
    assert not (sheet.folder / "out" / "never.npy").exists()


def test_conjugate_gradients_agree_with_a_direct_solve(sheet):
    scale = scipy.sparse.diags_array(np.linspace(1, 9, 400))
    real = scale @ laplacian(20) @ scale
    turn = scipy.sparse.diags_array(np.exp(1j * np.arange(400)))
    hermitian = turn @ real @ turn.conj()
    for a in (
        real.tocsr(),
        real.tocsc(),
        hermitian.tocsr(),
        hermitian.tocsc(),
        hermitian.toarray(),
    ):
        dense = a if isinstance(a, np.ndarray) else a.toarray()
        for b in (noise(400) * 1e200, noise((400, 2), "complex128"), np.zeros(400)):
            found = sheet.step("array.solve", a, sheet.strided(b), method="cg")
            sheet.expect(found, np.linalg.solve(dense, b), 1e-8)
    single = sheet.step("array.solve", laplacian(9).astype("f4"), np.ones(81, "f4"), method="cg")
    sheet.expect(single, np.linalg.solve(laplacian(9).toarray(), np.ones(81)).astype("f4"), 2e-7)
    large, b = laplacian(100), noise(10_000)
    sheet.expect(sheet.step("array.solve", large, b), scipy.sparse.linalg.spsolve(large, b), 1e-8)
    sheet.run()
    result = sheet.report["jobs"][0]["steps"][-2]["result"]
    assert 100 < result["iterations"] < 1000
    assert 0 < result["residual"] < 2e-10


def test_a_row_of_huge_numbers_does_not_hide_the_others(sheet):
    for penalty in (1e12, 1e30):
        a = scipy.sparse.diags_array([-1, 2.5, -1], offsets=[-1, 0, 1], shape=(5000, 5000)).tolil()
        b = np.ones(5000)
        a[0, 0] = b[0] = penalty
        expected = scipy.sparse.linalg.spsolve(a.tocsr(), b)
        sheet.expect(sheet.step("array.solve", a.tocsr(), b), expected, 1e-7)
    sheet.run()


def test_a_large_singular_system_is_solved_only_on_request(sheet):
    grid = laplacian(70)
    a = (grid - scipy.sparse.diags_array(grid.sum(1))).tocsr()
    b = a @ noise(4900)
    found = sheet.step("array.solve", a, b, method="cg")
    sheet.then(found, lambda x: np.testing.assert_allclose(a @ x, b, atol=1e-7))
    sheet.run()
    sheet.step("array.solve", a, b)
    assert "singular or not positive definite" in sheet.refusal()


def test_one_matrix_is_factored_once_for_a_stack(tmp_path):
    sheet = Sheet(tmp_path, "sim")
    sheet.step("array.solve", np.eye(256), np.ones((256, 256, 1)))
    sheet.run()
    assert sheet.report["jobs"][0]["peak_device_mb"] < 5


def test_a_small_sparse_system_need_not_be_symmetric(sheet):
    a = (laplacian(8) + scipy.sparse.eye_array(64, k=3)).tocsr()
    expect_solution(sheet, sheet.step("array.solve", a, noise(64)), a.toarray(), noise(64))
    sheet.run()


@pytest.mark.parametrize(
    ("a", "params", "message"),
    [
        (laplacian(8) + scipy.sparse.eye_array(64, k=3), {}, "need a symmetric matrix"),
        (laplacian(8) - scipy.sparse.eye_array(64), {}, "not positive definite"),
        (scipy.sparse.diags_array([1.0, 0.0]), {}, "singular"),
        (scipy.sparse.csr_array((2, 2)), {}, "singular"),
        (laplacian(8), {"max_iterations": 3}, "after 3 iterations"),
        (scipy.sparse.csr_array([[1, np.nan], [np.nan, 1]]), {}, "NaN or infinity"),
    ],
)
def test_conjugate_gradients_say_why_they_fail(sheet, a, params, message):
    sheet.step("array.solve", a.tocsr(), np.ones(a.shape[0]), method="cg", **params)
    assert message in sheet.refusal()


def test_least_squares_are_numpys(sheet):
    shapes = [((30, 4), (30,)), ((4, 9), (4, 3)), ((5, 5), (5, 1)), ((0, 3), (0,)), ((3, 0), (3,))]
    for dtype in TYPES:
        for left, right in (*shapes, ((6, 2), (6, 0)), ((6, 1), (6,)), ((1, 6), (1,))):
            a, b = noise(left, dtype), noise(right, dtype, seed=1)
            found = sheet.step("array.lstsq", sheet.strided(a), sheet.strided(b))
            sheet.expect(found, np.linalg.lstsq(a, b)[0], 300 * np.finfo(dtype).eps)
    a, b = noise((8, 3), "float32"), noise(8, "complex128")
    sheet.expect(sheet.step("array.lstsq", a, b), np.linalg.lstsq(a, b)[0], 1e-13)
    a, b = np.diag([1, 1e-3]), np.ones(2)
    sheet.expect(sheet.step("array.lstsq", a, b, rcond=0.01), [1.0, 0.0])
    a, b = noise((20, 2), "int16") @ noise((2, 6), "int16"), noise(20)
    sheet.expect(sheet.step("array.lstsq", a, b), np.linalg.lstsq(a, b)[0], 1e-12)
    sheet.run()
    assert sheet.report["jobs"][0]["steps"][-2]["result"] == {"rank": 2}


@pytest.mark.large
def test_results_do_not_depend_on_the_thread_count(tmp_path):
    sheet = Sheet(tmp_path)
    a = sheet.step("array.random", shape=[700, 700], dtype="float32")
    steps = [sheet.step(f"array.{op}", a, a) for op in ("matmul", "solve")]
    steps += [sheet.step(f"array.{op}", a) for op in ("reduce", "cumsum", "norm")]
    steps += [sheet.step("array.fft", a, axes=[0, 1], real=True)]
    steps += [sheet.step("array.solve", laplacian(120), np.ones(120**2))]
    for source in steps:
        sheet.step("array.write", source, path=f"{source}.npy")
    answers = set()
    for threads in (1, 2, 7):
        sheet.run(f"--threads={threads}")
        answers.add(tuple((tmp_path / "out" / f"{source}.npy").read_bytes() for source in steps))
    assert len(answers) == 1
