import numpy as np

from arrays import Sheet, noise


def expect_transform(sheet, source, array, axes=(-1,), size=None, **params):
    name = "i" * params.get("inverse", False) + "r" * params.get("real", False) + "fftn"
    wide = array.astype(np.promote_types(array.dtype, "f8"))
    expected = getattr(np.fft, name)(wide, size, axes, params.get("norm"))
    is_single = array.dtype in ("float32", "complex64")
    if is_single:
        expected = expected.astype("complex64" if expected.dtype.kind == "c" else "float32")
    found = sheet.step("array.fft", source, axes=axes, **params, **{"size": size} if size else {})
    sheet.expect(found, expected, 2e-6 if is_single else 1e-14)


def test_transforms_are_numpys(sheet):
    for dtype in ("float32", "complex128", "int16", "complex64"):
        array = noise((6, 7, 10), dtype)
        source = sheet.strided(array) if dtype[0] == "c" else sheet.read(array)
        for axes in ([-1], [0], [1, 2], [2, 0], [0, 1, 2]):
            for inverse in (False, True):
                expect_transform(sheet, source, array, axes, inverse=inverse)
                # Such an input is no real array's spectrum, and NumPy ignores what does not fit.
                if inverse or dtype[0] != "c":
                    expect_transform(sheet, source, array, axes, inverse=inverse, real=True)
    sheet.run()


def test_sizes_cut_or_pad_and_norms_scale(sheet):
    array = noise((5, 9))
    source = sheet.read(array)
    for inverse in (False, True):
        for real in (False, True):
            for size in ([3, 13], [8, 4], [1, 1], [2, 1], [1, 2]):
                expect_transform(sheet, source, array, [0, 1], size, inverse=inverse, real=real)
            for norm in ("ortho", "forward"):
                expect_transform(sheet, source, array, inverse=inverse, real=real, norm=norm)
    sheet.run()


def test_long_prime_empty_and_unaligned_lines(sheet):
    for array in (noise(100_003), noise((300, 257), "float32"), noise((0, 4)), noise((3, 1))):
        expect_transform(sheet, array, array)
        expect_transform(sheet, array, array, real=True)
    expect_transform(sheet, np.zeros((2, 0)), np.zeros((2, 0)), size=[4])
    array = noise(65, "float32")
    expect_transform(sheet, sheet.step("array.slice", array, index="1:"), array[1:], real=True)
    sheet.run()


def test_an_inverse_leaves_its_input_as_it_was(sheet):
    array = noise((8, 5), "complex128")
    spectrum = sheet.step("array.concat", array)
    expect_transform(sheet, spectrum, array, [0, 1], inverse=True, real=True)
    sheet.expect(spectrum, array)
    sheet.run()


def test_a_real_transform_takes_no_complex_numbers(tmp_path):
    sheet = Sheet(tmp_path)
    sheet.step("array.fft", noise(4, "complex64"), real=True)
    assert "takes no complex64" in sheet.refusal()
