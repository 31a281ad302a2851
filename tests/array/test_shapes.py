import numpy as np
import pytest
import scipy.sparse

from arrays import Sheet, noise

DTYPES = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
DTYPES += ["float16", "float32", "float64", "complex64", "complex128"]


def test_slices_are_numpys(sheet):
    indices = ["0", "-1", "1:3", "::-1", "..., 2", ":, ::2, 1:", "None, 1, ..., None", "3:1"]
    indices += ["1, 2, 3", "-100:100", "4:0:-3, :, -2::-1", "2,", "...", ":, 9:, 0", "::100"]
    array = noise((5, 4, 6), "float32")
    for source in (sheet.read(array), sheet.strided(array)):
        for index in indices:
            expected = eval(f"array[{index}]")
            part = sheet.step("array.slice", source, index=index)
            sheet.expect(part, expected)
            sheet.expect(sheet.step("array.cast", part, dtype="float64"), expected.astype(float))
    sheet.top["params"] = {"n": 2}
    sheet.expect(sheet.step("array.slice", array, index="$n:, -$n"), array[2:, -2])
    sheet.run()


def test_transposes_and_reshapes_are_numpys(sheet):
    for array in (noise((2, 3, 4), "int16"), noise((2, 0, 4), "complex64")):
        for source in (sheet.read(array), sheet.strided(array)):
            sheet.expect(sheet.step("array.transpose", source), array.T)
            turned = sheet.step("array.transpose", source, axes=[1, -1, 0])
            for shape in ([-1], [4, -1], [1, 2, -1, 2], [-1, 2]):
                sheet.expect(sheet.step("array.reshape", source, shape=shape), array.reshape(shape))
                expected = array.transpose(1, 2, 0).reshape(shape)
                sheet.expect(sheet.step("array.reshape", turned, shape=shape), expected)
    sheet.expect(sheet.step("array.reshape", np.ones((1, 1)), shape=[]), np.ones(()))
    many = noise((2,) * 11, "uint8")
    flat = sheet.step("array.reshape", sheet.step("array.transpose", many), shape=-1)
    sheet.expect(flat, many.T.ravel())
    sheet.run()


def test_arrays_join_in_their_common_type(sheet):
    parts = [noise((2, 3), "int8"), noise((2, 0), "uint8"), noise((2, 5), "float16")]
    sources = [sheet.strided(part) for part in parts]
    sheet.expect(sheet.step("array.concat", *sources, axis=-1), np.concatenate(parts, axis=-1))
    for axis in (0, 1, -1):
        stacked = sheet.step("array.concat", sources[0], sources[0], axis=axis, stack=True)
        sheet.expect(stacked, np.stack(parts[:1] * 2, axis))
    ones = {dtype: sheet.read(np.ones(1, dtype)) for dtype in DTYPES}
    for first in DTYPES:
        for second in DTYPES:
            joined = sheet.step("array.concat", ones[first], ones[second])
            sheet.expect(joined, np.ones(2, np.promote_types(first, second)))
    sheet.run()


def test_every_cast_is_numpys(sheet):
    for old in DTYPES:
        array = abs(noise((3, 50), old)).astype(old) * np.asarray(20 if old[0] in "fc" else 1, old)
        if old[0] in "iu":
            array[0, :2] = np.iinfo(old).min, np.iinfo(old).max
        source = sheet.strided(array)
        for new in DTYPES:
            if old[0] != "c" or new[0] in "bc":
                with np.errstate(over="ignore"):
                    sheet.expect(sheet.step("array.cast", source, dtype=new), array.astype(new))
    wild = sheet.step("array.cast", np.array([np.nan, -np.inf, 1e300, -1.9]), dtype="int8")
    sheet.expect(wild, np.int8([0, -128, 127, -1]))
    sheet.run()


def test_a_sparse_matrix_is_transposed_and_made_dense(sheet):
    matrix = scipy.sparse.random_array((7, 11), density=0.3, rng=0)
    for stored in (matrix.tocsr(), matrix.tocsc(), scipy.sparse.csr_array((3, 2))):
        source = sheet.read(stored)
        sheet.expect(sheet.step("array.cast", source), stored.toarray())
        turned = sheet.step("array.cast", sheet.step("array.transpose", source), dtype="float32")
        sheet.expect(turned, stored.toarray().T.astype("float32"))
    sheet.run()


def test_members_and_columns_are_selected_by_name(sheet):
    np.savez(sheet.folder / "both.npz", a=np.arange(3), b=np.eye(2))
    (sheet.folder / "table.csv").write_text("p,q,r\n1.5,2,3\n4,5,6\n")
    both = sheet.step("array.read", path="both.npz")
    sheet.expect(sheet.step("array.select", both, key="b"), np.eye(2))
    part = sheet.step("array.slice", sheet.step("array.read", path="table.csv"), index=":, :0:-1")
    sheet.expect(sheet.step("array.select", part, key="r"), [3.0, 6.0])
    sheet.run()
    sheet.step("array.select", part, key="p")
    assert "there is no 'p'; the input has r, q" in sheet.refusal()


def test_views_take_no_memory(tmp_path):
    peaks = []
    for has_views in (False, True):
        sheet = Sheet(tmp_path / str(has_views), "sim")
        source = sheet.step("array.random", shape=[1024, 1024])
        if has_views:
            source = sheet.step("array.from_image", sheet.step("array.to_image", source))
            source = sheet.step("array.reshape", source, shape=[512, -1])
            source = sheet.step("array.slice", sheet.step("array.transpose", source), index="::2")
            source = sheet.step("array.cast", source, dtype="float64")
        sheet.step("array.write", source, path="a.npy")
        sheet.run()
        peaks.append(sheet.report["jobs"][0]["peak_device_mb"])
    assert peaks == [8, 8]


@pytest.mark.parametrize(
    ("op", "shapes", "params", "message"),
    [
        ("matmul", [(2, 3), (4, 5)], {}, "(2, 3) and (4, 5)"),
        ("matmul", [(2, 3), (3, 5)], {"transpose_b": True}, "(2, 3) and (3, 5) transposed"),
        ("matmul", [(2, 3, 3), (4, 3, 3)], {}, "(2, 3, 3) and (4, 3, 3)"),
        ("matmul", [(), (3,)], {}, "() and (3,)"),
        ("solve", [(3, 4), (3,)], {}, "(3, 4) and (3,)"),
        ("solve", [(3, 3), (4, 1)], {}, "(3, 3) and (4, 1)"),
        ("solve", [(3, 3), ()], {}, "(3, 3) and ()"),
        ("solve", [(2, 3, 3), (3,)], {"method": "cg"}, "(2, 3, 3) and (3,)"),
        ("lstsq", [(3, 2), (2,)], {}, "(3, 2) and (2,)"),
        ("concat", [(3, 2), (3, 4)], {}, "(3, 2) and (3, 4)"),
        ("concat", [(3, 2), (4, 2)], {"stack": True}, "(3, 2) and (4, 2)"),
        ("reshape", [(3, 2)], {"shape": [4, -1]}, "(3, 2) cannot become (4, -1)"),
        ("reshape", [(0,)], {"shape": [0, -1]}, "(0,) cannot become (0, -1)"),
        ("reshape", [(3,)], {"shape": [2**40, 2**40]}, "overflows"),
        ("transpose", [(3, 2)], {"axes": [0]}, "(3, 2), and must name all"),
        ("transpose", [(3, 2)], {"axes": [0, -2]}, "axis 0 is given twice"),
        ("slice", [(3, 2)], {"index": "0, 2"}, "index 2 is out of range"),
        ("slice", [(3,)], {"index": "0, 0"}, "too many for the shape (3,)"),
        ("cholesky", [(3, 2)], {}, "square matrix or a stack of them, not the shape (3, 2)"),
        ("eigh", [(3,)], {}, "not the shape (3,)"),
        ("svd", [(3,)], {}, "not the shape (3,)"),
        ("reduce", [(3, 2)], {"axis": 2}, "(3, 2) has no axis 2"),
        ("reduce", [(0, 2)], {"operation": "max"}, "(0, 2) has no max"),
        ("norm", [(3,)], {"ord": "nuc"}, "takes two axes"),
        ("norm", [(3, 3)], {"ord": 3}, "no norm of the order 3"),
        ("sort", [()], {}, "() has no axis -1"),
        ("fft", [(3, 0)], {}, "(3, 0) is too short"),
        ("fft", [(1,)], {"real": True, "inverse": True}, "(1,) is too short"),
        ("to_image", [(3,)], {}, "not the shape (3,)"),
    ],
)
def test_shapes_that_do_not_fit_are_refused_before_any_work(tmp_path, op, shapes, params, message):
    sheet = Sheet(tmp_path, "sim")
    made = [sheet.step("array.random", shape=list(shape)) for shape in shapes]
    sheet.step(f"array.{op}", *made, **params)
    assert message in sheet.execute(status=1).stderr
    assert sheet.report["jobs"][0]["phases_ms"]["compute"] == 0


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("slice", {"index": "1.5"}, "'1.5' in 'index' is no whole number"),
        ("slice", {"index": "::0"}, "step of 0"),
        ("slice", {"index": "1:2:3:4"}, "too many colons"),
        ("slice", {"index": "..., ..."}, "only one '...'"),
        ("slice", {"index": "[0, 1]"}, "no list of places"),
        ("slice", {"index": ""}, "empty item"),
        ("reshape", {"shape": [-1, -1]}, "only one size"),
        ("norm", {"ord": "two"}, "'ord' must be"),
        ("reduce", {"ddof": 1}, "only 'var' and 'std'"),
        ("fft", {"axes": [0, 1, 2, 3]}, "one, two or three"),
        ("fft", {"size": [4, 4]}, "one length for each"),
    ],
)
def test_bad_parameters_are_faults_of_the_pipeline(tmp_path, op, params, message):
    sheet = Sheet(tmp_path)
    sheet.step(f"array.{op}", np.eye(2), **params)
    assert message in sheet.refusal(status=2)
