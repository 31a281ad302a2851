import numpy as np
import scipy.sparse

from arrays import noise

SHAPES = [((3, 4), (4, 5)), ((4,), (4, 5)), ((3, 4), (4,)), ((4,), (4,)), ((3, 1), (1, 5))]
SHAPES += [((1, 4), (4, 1)), ((6, 3, 4), (6, 4, 5)), ((6, 3, 4), (4, 5)), ((3, 4), (6, 4, 5))]
SHAPES += [((2, 1, 3, 4), (6, 4, 5)), ((6, 3, 4), (4,)), ((0, 4), (4, 5)), ((3, 0), (0, 5))]
SHAPES += [((0, 3, 4), (4, 5))]


def expect_product(sheet, found, a, b):
    dtype = np.promote_types(a.dtype, b.dtype)
    if dtype.kind in "biu":
        sheet.expect(found, a @ b)
    else:
        wide = np.promote_types(dtype, "f8")
        expected = (a.astype(wide) @ b.astype(wide)).astype(dtype)
        sheet.expect(found, expected, 30 * np.finfo(dtype).eps)


def test_products_are_numpys(sheet):
    dtypes = [(name, name) for name in ("float32", "float64", "complex64", "complex128", "int8")]
    dtypes += [("bool", "bool"), ("float16", "uint8"), ("int64", "complex64"), ("uint64", "uint8")]
    for first, second in dtypes:
        for left, right in SHAPES:
            a, b = noise(left, first), noise(right, second, seed=1)
            expect_product(sheet, sheet.step("array.matmul", a, b), a, b)
            strided = sheet.step("array.matmul", sheet.strided(a), sheet.strided(b))
            expect_product(sheet, strided, a, b)
    sheet.run()


def test_transposed_and_cropped_operands(sheet):
    for dtype in ("float32", "complex128"):
        array = noise((3, 9, 9), dtype)
        whole = sheet.read(array)
        for index in (":, 1:6, 2:7", "0, 3:, :6", "::-1", ":, :, :1"):
            part, source = eval(f"array[{index}]"), sheet.step("array.slice", whole, index=index)
            for turns in ((True, False), (False, True), (True, True)):
                a, b = (part.swapaxes(-1, -2) if turn else part for turn in turns)
                if a.shape[-1] == b.shape[-2]:
                    flags = dict(zip(("transpose_a", "transpose_b"), turns, strict=True))
                    expect_product(sheet, sheet.step("array.matmul", source, source, **flags), a, b)
    sheet.run()


def test_large_products_of_each_proportion(sheet):
    for rows, depth, columns in ((700, 300, 650), (5000, 500, 1), (1, 900, 3000), (3, 50_000, 2)):
        a, b = noise((rows, depth)), noise((depth, columns), seed=1)
        sheet.expect(sheet.step("array.matmul", a, b), a @ b, 1e-13)
    a = noise((70_000, 2, 2), "float32")
    expect_product(sheet, sheet.step("array.matmul", a, a), a, a)
    sheet.run()


def test_float32_is_not_rounded_to_tf32_unless_asked(sheet):
    for side in (1, 512):
        a, b = np.full((side, side), 1024.5, "float32"), np.eye(side, dtype="float32")
        sheet.expect(sheet.step("array.matmul", a, b), a)
    sheet.expect(sheet.step("array.matmul", a, b, tf32=True), a, 1e-3)
    *_, asked = sheet.run()
    assert sheet.backend == "cuda" or (asked == 1024.5).all()


def test_sparse_products_are_scipys(sheet):
    for dtype in ("float32", "float64", "complex128", "int8"):
        dense = noise((30, 20), dtype) * (noise((30, 20), seed=2) > 1)
        for stored in (scipy.sparse.csr_array(dense), scipy.sparse.csc_array(dense)):
            source = sheet.read(stored)
            for shape in ((20,), (20, 7), (20, 0)):
                other = noise(shape, dtype)
                right = sheet.step("array.matmul", source, sheet.strided(other))
                expect_product(sheet, right, dense, other)
                left = sheet.step("array.matmul", other.T, source, transpose_b=True)
                expect_product(sheet, left, other.T, dense.T)
            gram = sheet.step("array.matmul", source, source, transpose_a=True)
            expect_product(sheet, gram, dense.T, dense)
    nothing = scipy.sparse.csr_array((3, 4))
    sheet.expect(sheet.step("array.matmul", nothing, noise(4)), np.zeros(3))
    sheet.expect(sheet.step("array.matmul", noise((2, 3)), nothing), np.zeros((2, 4)))
    large = scipy.sparse.random_array((20_000, 9000), density=1e-3, format="csr", rng=0)
    for other in (noise(9000, "float32"), noise((9000, 3), "complex64")):
        sheet.expect(sheet.step("array.matmul", large, other), large @ other, 1e-14)
    sheet.run()
