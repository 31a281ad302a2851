import numpy as np
import pytest

from arrays import noise

TYPES = ["float32", "float64", "complex64", "complex128"]


def adjoint(matrices):
    return matrices.conj().swapaxes(-1, -2)


def widened(array):
    return array.astype(np.promote_types(array.dtype, "f8"))


def sign_factors(vectors):
    """What turns the first large element of each column real and positive."""
    if vectors.size == 0:
        return np.ones((*vectors.shape[:-2], 1, vectors.shape[-1]))
    sizes = abs(vectors)
    first = np.argmax(sizes >= 0.6180339887 * sizes.max(-2, keepdims=True), -2, keepdims=True)
    leading = np.take_along_axis(vectors, first, -2)
    return leading.conj() / abs(leading)


def test_cholesky_factors_are_numpys(sheet):
    for dtype in TYPES:
        for shape in ((1, 1), (6, 6), (2, 3, 4, 4), (150, 150), (0, 0), (0, 2, 2)):
            root = noise(shape, dtype)
            a = root @ adjoint(root) + shape[-1] * np.eye(shape[-1], dtype=dtype)
            for upper in (False, True):
                is_read = (
                    np.tri(shape[-1], dtype=bool).T if upper else np.tri(shape[-1], dtype=bool)
                )
                source = sheet.strided(np.where(is_read, a, np.nan))
                expected = np.linalg.cholesky(widened(a), upper=upper).astype(dtype)
                found = sheet.step("array.cholesky", source, upper=upper)
                sheet.expect(found, expected, 30 * np.finfo(dtype).eps)
    sheet.expect(
        sheet.step("array.cholesky", np.array([[4, 2], [2, 2]])), [[2.0, 0], [1, 1]], 1e-15
    )
    sheet.run()


def test_eigenvalues_and_vectors_are_numpys(sheet):
    for dtype in TYPES:
        for shape in ((1, 1), (7, 7), (2, 3, 4, 4), (60, 60), (0, 0)):
            a, eps = noise(shape, dtype), np.finfo(dtype).eps
            values, vectors = np.linalg.eigh(widened(a))
            values = values.astype(a.real.dtype)
            found = sheet.step("array.eigh", sheet.strided(a))
            sheet.expect(found, values, 50 * eps)
            sheet.expect(
                f"{found}.vectors", (vectors * sign_factors(vectors)).astype(dtype), 3e3 * eps
            )
            sheet.expect(sheet.step("array.eigh", a, vectors=False), values, 50 * eps)
    sheet.run()


def test_singular_values_and_vectors_are_numpys(sheet):
    for dtype in TYPES:
        for shape in (
            (1, 1),
            (9, 4),
            (4, 9),
            (2, 3, 5, 5),
            (70, 40),
            (5, 1),
            (1, 5),
            (3, 0),
            (0, 3),
        ):
            a, eps = noise(shape, dtype), np.finfo(dtype).eps
            u, s, vh = np.linalg.svd(widened(a), full_matrices=False)
            is_tall = shape[-2] >= shape[-1]
            factors = sign_factors(u) if is_tall else sign_factors(vh.swapaxes(-1, -2)).conj()
            found = sheet.step("array.svd", sheet.strided(a))
            sheet.expect(found, s.astype(a.real.dtype), 50 * eps)
            sheet.expect(f"{found}.u", (u * factors).astype(dtype), 3e3 * eps)
            sheet.expect(f"{found}.vh", (adjoint(factors) * vh).astype(dtype), 3e3 * eps)
            sheet.expect(
                sheet.step("array.svd", a, vectors=False), s.astype(a.real.dtype), 50 * eps
            )
    sheet.run()


def test_full_singular_vectors_are_unitary_and_give_the_matrix_back(sheet):
    def check_unitary(matrix):
        np.testing.assert_allclose(matrix @ adjoint(matrix), np.eye(len(matrix)), atol=1e-14)

    arrays = [noise(shape, "complex128") for shape in ((8, 3), (3, 8), (2, 0), (0, 2))]
    for a in arrays:
        found = sheet.step("array.svd", a, full_matrices=True)
        sheet.then(f"{found}.u", check_unitary)
        sheet.expect(found, np.linalg.svd(a)[1], 1e-14)
        sheet.then(f"{found}.vh", check_unitary)
    results = sheet.run()
    for number, a in enumerate(arrays):
        u, s, vh = results[3 * number : 3 * number + 3]
        assert (len(u), len(vh)) == a.shape
        np.testing.assert_allclose(u[:, : len(s)] * s @ vh[: len(s)], a, atol=1e-13)


@pytest.mark.parametrize(
    ("op", "a", "message"),
    [
        ("cholesky", np.stack([np.eye(2), -np.eye(2)]), "matrix at (1,) is not positive definite"),
        ("cholesky", np.diag([1, np.nan]), "holds NaN or infinity"),
        ("eigh", np.diag([1, np.inf]), "holds NaN or infinity"),
        ("svd", np.diag([1, np.nan]), "holds NaN or infinity"),
    ],
)
def test_a_matrix_without_such_factors_is_an_error(sheet, op, a, message):
    sheet.step(f"array.{op}", a)
    assert message in sheet.refusal()
