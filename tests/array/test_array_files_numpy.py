"""array.read and array.write on .npy and .npz files, against NumPy."""

import io
import zipfile

import numpy as np
import pytest

from array_files import DTYPES, Files, info, native, public_arrays
from arrays import Sheet, assert_same, noise
from programs import onepath

RECORDS = [("id", "u1"), ("x", ">f8"), ("größe 'm'", "<i2"), ("pair", ">c8", (2, 3)), ("ok", "?")]


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


def records(shape, dtype=RECORDS):
    array = np.zeros(shape, dtype)
    for seed, name in enumerate(array.dtype.names):
        array[name] = noise(array[name].shape, array[name].dtype, seed)
    return array


def with_header(dictionary, data=b""):
    return b"\x93NUMPY\1\0" + len(dictionary).to_bytes(2, "little") + dictionary.encode() + data


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


@pytest.mark.filterwarnings("ignore:.*created on Python 2")
@pytest.mark.parametrize("path", public_arrays("npy/*.npy"))
def test_a_public_npy_reads_as_in_numpy(files, path):
    if path.name == "py3-objarr.npy":
        assert "pickled Python objects" in files.refusal(path)
    else:
        assert_same(files.array(path), native(np.load(path)))


@pytest.mark.parametrize("path", public_arrays("npy/*.npz"))
def test_a_public_npz_reads_as_in_numpy(files, path):
    found = files.bundle(path)
    with np.load(path) as expected:
        assert list(found) == (expected.files if len(expected.files) > 1 else ["arr_0"])
        for array, name in zip(found.values(), expected.files, strict=True):
            assert_same(array, expected[name])


@pytest.mark.parametrize("dtype", DTYPES)
def test_each_type_reads_in_any_shape_and_order(tmp_path, dtype):
    sheet = Sheet(tmp_path)
    for shape in (), (1,), (0,), (3, 0, 2), (5, 7), (2, 3, 4, 1):
        array = noise(shape, dtype)
        for byte_order in "<>":
            for order in "CF":
                stored = np.array(array, array.dtype.newbyteorder(byte_order), order=order)
                sheet.expect(sheet.read(stored), array)
                sheet.expect(sheet.read(stored, dtype="complex128"), array.astype("c16"))
    sheet.run()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_each_version_reads(files, version):
    array = records(4)
    assert_same(files.array(files.put("a.npy", npy_bytes(array, version))), native(array))


def test_a_written_npy_has_the_bytes_of_numpy(files):
    source = files.save(noise((3, 5), "f4"))
    assert files.convert(source, "a.npy").read_bytes() == source.read_bytes()


def test_any_byte_but_zero_is_true(files):
    path = files.save(np.array([0, 1, 2, 255], "u1").view("?"))
    assert_same(files.array(path, dtype="int8"), np.array([0, 1, 1, 1], "i1"))
    assert files.array(path).tobytes() == b"\0\1\1\1"


@pytest.mark.parametrize("shape", [(1500, 1001), (2, 1_200_000)])
def test_a_large_array_is_converted_and_reordered_in_pieces(files, shape):
    array = np.arange(np.prod(shape), dtype=">f8").reshape(shape[::-1]).T
    path = files.save(array)
    assert_same(files.array(path), native(array))
    assert_same(files.array(path, dtype="int32"), array.astype("i4"))


@pytest.mark.parametrize("shape", [(), (0,), (5,), (3, 4), (150_000,)])
def test_records_are_a_bundle_and_are_written_as_records(files, shape):
    array = np.array(records(shape), order="F")
    path = files.save(array)
    assert info(path)["attributes"]["records"] == len(shape)
    assert_same(files.array(path), native(array))
    assert_same(files.array(path, key="pair"), native(array["pair"]))
    assert list(files.bundle(path)) == list(array.dtype.names)


def test_a_fields_own_axes_stay_its_own(files):
    array = np.arange(9, dtype="f4").view([("p", "f4", (3,))])
    assert_same(files.array(files.save(array)), array)


def test_nested_padded_and_titled_fields_are_flattened(files):
    dtype = np.dtype([(("Title", "a"), "u1"), ("at", [("x", "f8"), ("y", "i2")])], align=True)
    array = np.array([(1, (2.5, 3)), (4, (5.5, 6))], dtype)
    found = files.bundle(files.save(array))
    assert {name: list(values) for name, values in found.items()} == {
        "a": [1, 4],
        "at.x": [2.5, 5.5],
        "at.y": [3, 6],
    }
    assert list(files.bundle(files.save(array), key="at")) == ["at.x", "at.y"]


def test_a_field_of_text_must_be_left_out(files):
    path = files.save(np.array([("ab", 1, 2)], [("label", "U5"), ("x", "f4"), ("y", "i8")]))
    assert "leave 'label' out with 'key'" in files.refusal(path)
    assert files.array(path, key=["x", "y"]).tolist() == [(1, 2)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (npy_bytes(np.ones(9))[:-1], "truncated: 72 bytes are needed at byte 128"),
        (npy_bytes(np.ones(9))[:40], "truncated"),
        (npy_bytes(np.ones(9)).replace(b"NUMPY\1", b"NUMPY\4"), "version 4"),
        (npy_bytes(np.ones(9)).replace(b"shape", b"shapf"), "damaged"),
        (npy_bytes(np.array([{}])), "pickled Python objects"),
        (npy_bytes(np.zeros(1, [("a", "O")])), "pickled Python objects"),
        (npy_bytes(np.array(["text"])), "'<U4' is not supported"),
        (npy_bytes(np.zeros(1, "M8[ns]")), "'<M8[ns]' is not supported"),
        (npy_bytes(np.zeros(1, [("a", [("b", "u1")], 2)])), "an array of records"),
        *[
            (with_header(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}"), cause)
            for shape, cause in [
                ((2**40, 2**40), "overflows"),
                ((0, 2**40, 2**40), "overflows"),
                ((2**70,), "overflows"),
                ((2**50,), "truncated"),
                ((-1,), "damaged"),
                ((0,) * 65, "65 axes"),
            ]
        ],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_npy_is_refused_with_the_cause(files, content, cause):
    assert cause in files.refusal(files.put("bad.npy", content))


def test_dtype_does_not_drop_imaginary_parts(files):
    assert "cannot hold complex64" in files.refusal(files.save(noise(3, "c8")), dtype="float32")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("compress", [False, True])
def test_an_archive_is_a_bundle(files, save, compress):
    arrays = {
        "a": noise((700, 500), ">f8").T,
        "a.b": noise((), "i2"),
        "grün": noise((0, 3), "c8"),
        "data": np.zeros(3_000_000, "u1"),
    }
    save(files.folder / "in.npz", **arrays)
    path = files.convert("in.npz", "out.npz", write={"compress": compress})
    with np.load(path) as found:
        assert found.files == list(arrays)
        for name, array in arrays.items():
            assert_same(found[name], native(array))
        assert (found.zip.getinfo("data.npy").compress_size < 100_000) == compress
    assert_same(files.array(path, key="a"), native(arrays["a"]))
    assert list(files.bundle("in.npz", key=["a.b", "data"])) == ["a.b", "data"]


def test_key_passes_over_members_that_cannot_be_read(files):
    np.savez(files.folder / "in.npz", x=[1.5], name="text", objects=[{}], table=records(2))
    assert "the member 'objects': the .npy holds pickled" in files.refusal("in.npz")
    assert "the member 'name'" in files.refusal("in.npz", key="name")
    assert "no array is named 'y'; the file's names are 'x', " in files.refusal("in.npz", key="y")
    assert_same(files.array("in.npz", key="x"), np.array([1.5]))
    assert_same(files.array("in.npz", key="table"), native(records(2)))
    assert_same(files.array("in.npz", key="table.id"), records(2)["id"])


def test_an_archive_of_one_member_is_plain_and_one_of_none_is_empty(files):
    np.savez(files.folder / "one.npz", weights=[1, 2])
    assert [each["name"] for each in info(files.folder / "one.npz")["buffers"]] == ["data"]
    np.savez(files.folder / "none.npz")
    assert files.bundle("none.npz") == {}


def test_an_archive_with_a_zip64_directory_reads(files, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    np.savez_compressed(files.folder / "in.npz", a=noise(50), b=noise(60))
    assert b"PK\6\6" in (files.folder / "in.npz").read_bytes()
    assert_same(files.array("in.npz", key="b"), noise(60))


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_archive_is_refused(files, save):
    save(files.folder / "in.npz", a=noise(5000))
    content = bytearray((files.folder / "in.npz").read_bytes())
    assert "truncated" in files.refusal(files.put("cut.npz", content[:-30]))
    content[20_000] ^= 1
    assert "the member 'a': damaged .npz" in files.refusal(files.put("flipped.npz", content))


def test_another_compression_is_refused(files):
    with zipfile.ZipFile(files.folder / "in.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.npy", npy_bytes(noise(3)))
    assert "neither stored nor deflated" in files.refusal("in.npz")


def test_key_names_a_written_array_or_chooses_one(files):
    with np.load(files.convert(files.save(noise(3)), "a.npz", write={"key": "w"})) as found:
        assert found.files == ["w"]
    np.savez(files.folder / "two.npz", a=[1], b=[2])
    assert np.load(files.convert("two.npz", "b.npy", write={"key": "b"})).tolist() == [2]
    assert "the input has 'a', 'b'; write .npz" in files.refusal("two.npz", "never.npy")
    assert "no array is named 'c'" in files.refusal("two.npz", write={"key": "c"})


def test_several_inputs_are_written_under_their_ids(tmp_path):
    sheet = Sheet(tmp_path)
    inputs = sheet.read(noise(3), id="u"), sheet.read(noise((2, 2), "i1"), id="v")
    sheet.step("array.write", *inputs, path="both.npz")
    sheet.run()
    with np.load(tmp_path / "out/both.npz") as found:
        assert_same(found["u"], noise(3))
        assert_same(found["v"], noise((2, 2), "i1"))


def test_the_default_output_is_an_npy_named_after_the_input(files):
    pipeline = files.put("p.json", '{"steps": [{"op": "array.read"}, {"op": "array.write"}]}')
    onepath("run", pipeline, files.put("table.csv", "1,2\n"), "-o", files.folder / "out")
    assert np.load(files.folder / "out/table.npy").tolist() == [[1, 2]]


def test_the_content_decides_the_format(files):
    path = files.put("misnamed.txt", npy_bytes(noise((2, 3), "f4")))
    found = info(path)
    assert (found["reader"], found["items"]) == ("array.read", 6)
    assert found["attributes"] == {"format": "NPY"}


def test_a_choice_that_is_for_another_format_is_refused(files):
    assert "'max_rows' is for CSV" in files.refusal(files.save(noise(3)), max_rows=1)
    assert "'key' is for .npz" in files.refusal(files.put("a.csv", "1"), key="a")


@pytest.mark.parametrize(
    "descr", ["'d'", "'int16'", "'>H'", "[('a', 'f', 2), ('b', 'uint8', (1,),)]"]
)
def test_a_type_may_be_spelt_in_any_way_that_numpy_reads(files, descr):
    header = f"{{'descr': {descr}, 'fortran_order': False, 'shape': (2,)}}\n".encode()
    source = files.put(
        "a.npy", b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + bytes(range(18))
    )
    np.testing.assert_array_equal(files.array(source), np.load(source))
