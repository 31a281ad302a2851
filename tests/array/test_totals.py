"""array.reduce, norm, cumsum, sort and argsort."""

import numpy as np
import pytest

from arrays import Sheet, noise

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

OPERATIONS = ["sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"]
OPERATIONS += ["count_nonzero"]
TOLERANCES = {"float16": 1e-3, "float32": 1e-7, "complex64": 1e-7}


def in_double(function, array, **options):
    """NumPy's answer in double precision, as the type that it gives for the array itself."""
    wide = array.astype(np.promote_types(array.dtype, "f8")) if array.dtype.kind in "fc" else array
    dtype = np.asarray(function(array, **options)).dtype
    return np.asarray(function(wide, **options)).astype(dtype)


def tolerance_of(array):
    return TOLERANCES.get(array.dtype.name, 1e-13)


def test_reductions_are_numpys(sheet):
    arrays = [noise((3, 70, 5), dtype) for dtype in ("float32", "float64", "complex64", "float16")]
    arrays += [noise((4, 3, 2), dtype) for dtype in ("bool", "int8", "uint16", "int64")]
    arrays += [noise((2, 5000, 1)), noise((1, 300, 300), "float32"), noise((2, 0, 3))]
    for number, array in enumerate(arrays):
        source = sheet.strided(array) if number % 3 == 0 else sheet.read(array)
        for name in OPERATIONS:
            compares = name.endswith(("min", "max"))
            for axis in (None, 1, -1, (0, 2)):
                is_unordered = array.dtype.kind == "c" or array.size == 0
                if (compares and is_unordered) or (name[:3] == "arg" and axis == (0, 2)):
                    continue
                options = {"keepdims": axis == 1} | ({} if axis is None else {"axis": axis})
                found = sheet.step("array.reduce", source, operation=name, **options)
                expected = in_double(getattr(np, name), array, **options)
                sheet.expect(found, expected, tolerance_of(array) * (100 if name == "prod" else 1))
    spread = sheet.step("array.reduce", arrays[1] + 1e9, operation="std", ddof=1)
    sheet.expect(spread, np.std(arrays[1] + 1e9, ddof=1), 1e-12)
    sheet.run()


def test_extremes_keep_nan_ties_and_whole_64_bit_numbers(sheet):
    arrays = [np.array([1, np.nan, -np.inf, np.nan]), np.float32([0, -0.0, 0]), np.array(4.0)]
    arrays += [np.array([2**63 - 2, 2**63 - 1, -(2**63)]), np.full(200, 2**64 - 1, "uint64")]
    for array in arrays:
        for name in ("min", "max", "argmin", "argmax", "sum"):
            sheet.expect(
                sheet.step("array.reduce", array, operation=name), getattr(np, name)(array)
            )
    sheet.run()


@pytest.mark.large
def test_the_mean_of_20_million_ones_is_exactly_1(sheet):
    drawn = sheet.step(
        "array.random", shape=20_000_000, distribution="integers", low=1, high=2, dtype="int8"
    )
    ones = sheet.step("array.cast", drawn, dtype="float32")
    for shape, axis in (([-1], 0), ([-1, 1], 0), ([1, -1], 1), ([-1, 2], 0), ([2, -1], 1)):
        laid_out = sheet.step("array.reshape", ones, shape=shape)
        mean = sheet.step("array.reduce", laid_out, operation="mean", axis=axis)
        sheet.expect(mean, np.ones(np.delete(shape, axis), "float32"))
    last = sheet.step("array.slice", sheet.step("array.cumsum", ones), index="-1")
    sheet.expect(last, np.float32(20_000_000))
    sheet.run()


def test_a_single_result_is_in_the_report(sheet):
    for array in (np.array([1.5, 2]), np.array([1 + 2j]), np.array([2**53, 1])):
        sheet.step("array.reduce", array)
    sheet.run()
    steps = sheet.report["jobs"][0]["steps"]
    values = [step["result"]["value"] for step in steps if step["op"] == "array.reduce"]
    assert values == [3.5, [1, 2], 2**53 + 1]


def test_norms_are_numpys(sheet):
    for dtype in ("float32", "float64", "complex128", "int16"):
        array = noise((3, 80, 5), dtype)
        source = sheet.strided(array)
        cases = [(None, None), (None, 1)]
        cases += [(order, 1) for order in (0, 1, 2, 3, 0.5, -1, "inf", "-inf")]
        orders = (None, "fro", "nuc", 1, -1, 2, -2, "inf", "-inf")
        cases += [(order, axes) for order in orders for axes in ((1, 2), (2, 0))]
        for order, axis in cases:
            given = {key: it for key, it in (("ord", order), ("axis", axis)) if it is not None}
            found = sheet.step("array.norm", source, keepdims=axis == 1, **given)
            order = float(order) if order in ("inf", "-inf") else order
            expected = in_double(np.linalg.norm, array, ord=order, axis=axis, keepdims=axis == 1)
            sheet.expect(found, expected, 30 * tolerance_of(array))
    for order in (1, 2, "inf"):
        sheet.expect(sheet.step("array.norm", np.zeros((2, 0)), ord=order, axis=1), [0.0, 0.0])
        sheet.expect(sheet.step("array.norm", np.zeros((2, 0)), ord=order), 0.0)
    sheet.run()


def test_a_norm_neither_overflows_nor_vanishes(sheet):
    for dtype, unit in (("float32", 1e30), ("float32", 1e-30), ("f8", 1e300), ("f8", 1e-310)):
        found = sheet.step("array.norm", np.array([3 * unit, 4 * unit], dtype))
        sheet.expect(found, np.array(5 * unit, dtype), np.finfo(dtype).eps + 5e-324 / unit)
    sheet.expect(sheet.step("array.norm", np.array([5.0, 12.0])), 13.0)
    sheet.expect(sheet.step("array.norm", np.array([3e200j, 4e200]), ord=50), 4e200, 1e-7)
    sheet.expect(sheet.step("array.norm", np.array([np.inf, 1])), np.inf)
    sheet.expect(sheet.step("array.norm", np.array([np.inf, np.nan])), np.nan)
    sheet.run()


def test_running_totals_are_numpys(sheet):
    arrays = [noise((3, 1100, 2), dtype) for dtype in ("float32", "complex128", "int8", "bool")]
    for array in (*arrays, noise((2, 40_000)), noise((3, 0), "uint8")):
        source = sheet.strided(array)
        for options in ({}, {"axis": 0}, {"axis": 1}, {"axis": -1}):
            expected = in_double(np.cumsum, array, **options)
            sheet.expect(
                sheet.step("array.cumsum", source, **options), expected, tolerance_of(array)
            )
    sheet.run()


def test_sorts_are_numpys_stable_ones(sheet):
    dtypes = ("bool", "int8", "uint32", "int64", "uint64", "float16", "float32", "float64")
    arrays = [noise((3, 40, 5), dtype) for dtype in dtypes]
    for array in arrays[-3:]:
        array[0, :7, 0] = np.nan, 0.0, -0.0, np.inf, -np.nan, -np.inf, 0.0
    arrays[3][1, :2, 1] = 2**63 - 1, -(2**63)
    for array in (*arrays, noise((1, 200_000)), noise((70_000, 3), "float32"), noise((2, 0))):
        source = sheet.strided(array)
        for axis in (0, 1, -1):
            order = np.argsort(array, axis, kind="stable")
            sheet.expect(sheet.step("array.argsort", source, axis=axis), order)
            sheet.expect(sheet.step("array.sort", source, axis=axis), np.sort(array, axis))
        opposite = -array if array.dtype.kind == "f" else ~array
        descending = sheet.step("array.argsort", source, axis=1, descending=True)
        sheet.expect(descending, np.argsort(opposite, 1, kind="stable"))
    sheet.run()


@pytest.mark.parametrize(("op", "params"), [("sort", {}), ("reduce", {"operation": "max"})])
def test_complex_numbers_have_no_order(tmp_path, op, params):
    sheet = Sheet(tmp_path)
    sheet.step(f"array.{op}", noise(3, "complex64"), **params)
    assert "complex numbers have no order" in sheet.refusal()
