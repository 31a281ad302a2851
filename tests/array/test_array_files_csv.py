"""array.read and array.write on CSV, as programs and people save it."""

import numpy as np
import pytest

from array_files import DTYPES, Files, info
from arrays import assert_same, noise

NAN = np.nan
TABLE = [[1.5, -2.0, 3000.0], [4.0, 0.25, 6.0]]
XYZ = ["x", "y", "z"]
ROWS = "1.5,-2,3000\n4,0.25,6\n"


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (ROWS, None),
        (ROWS.strip(), None),
        (ROWS.replace("\n", "\r\n"), None),
        (ROWS.replace("\n", "\r"), None),
        (ROWS.replace(",", ", "), None),
        (ROWS.replace(",", "\t"), None),
        (ROWS.replace(",", ";"), None),
        (ROWS.replace(",", "|"), None),
        (ROWS.replace("\n", ",\n"), None),
        ("1.5,-2,3000,,\n4,0.25,6\n", None),
        ("  1.5    -2  3e3\n    4\t .25  +6. # a remark\n", None),
        ("1,5;-2;3000\n4;0,25;6\n", None),
        ("1,5\t-2\t3000\n4\t0,25\t6\n", None),
        ("1,5 -2 3000\n4 0,25 6\n", None),
        ('"1,5","-2","3000"\n"4","0,25","6"\n', None),
        ('1.5,-2,"3,000"\n4,0.25,6\n', None),
        ("1,5;-2;3.000\n4;0,25;6\n", None),
        ("1,5;\u22122;3\u00a0000\n4;0,25;6\n", None),
        ("1.5;-2;3'000.00\n4;0.25;6\n", None),
        ("1.5\t-2\t3 000\n4\t0.25\t6\n", None),
        ("\n\n1.5,-2,3000\n  \n# a remark\n4,0.25,6\n,,\n\n", None),
        ("sep=:\n" + ROWS.replace(",", ":"), None),
        ("Results\n\n" + ROWS, None),
        ("x,y,z\n" + ROWS, XYZ),
        ("x,y,z,\n" + ROWS, XYZ),
        ("# made today\n# x y z\n" + ROWS.replace(",", " "), XYZ),
        ('Results; final,,\n"Lab, north",,\n,,\nx,y,z\n' + ROWS, XYZ),
        ("Run 5 of 2024\nx\ty\tz\n" + ROWS.replace(",", "\t"), XYZ),
        (",,,\n,x,y,z\n,1.5,-2,3000\n,4,0.25,6\n", XYZ),
        ("| x | y | z |\n|---|---|---|\n| 1.5 | -2 | 3000 |\n| 4 | 0.25 | 6 |\n", XYZ),
        ('"a, b","say ""c""","two\nlines"\n' + ROWS, ["a, b", 'say "c"', "two\nlines"]),
        *[
            (f"Größe,y,z\r\n{ROWS}".encode(encoding), ["Größe", "y", "z"])
            for encoding in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
        ],
        (f"\ufeffx,y,z\n{ROWS}".encode("utf-16-be"), XYZ),
    ],
)
def test_a_table_reads_however_it_is_saved(files, text, names):
    path = files.put("table.csv", text)
    assert_same(files.array(path), np.array(TABLE))
    assert files.warnings == ""
    assert info(path)["attributes"].get("columns") == names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", [[7]]),
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("1,2,\n3,4,\n", [[1, 2], [3, 4]]),
        ("Run 5\n1\n2\n", [[1], [2]]),
        ('Report\n""\nx\n1\n2\n', [[1], [2]]),
        (f"{2**63 - 1},{-(2**63)}\n", [[2**63 - 1, -(2**63)]]),
        (f"{2**64 - 1},0\n", np.array([[2**64 - 1, 0]], "u8")),
        (f"{2**64},-1\n", [[2.0**64, -1]]),
        ("TRUE,false\n", [[True, False]]),
        ("1,,3\n,5,\n", [[1, NAN, 3], [NAN, 5, NAN]]),
        ("1\t\t3\n\t5\t6\n", [[1, NAN, 3], [NAN, 5, 6]]),
        ("a,b\n1,\n2,\n", [[1, NAN], [2, NAN]]),
        ('a\n1\n""\n3\n', [[1], [NAN], [3]]),
        ("NA,null\n#N/A,2\n", [[NAN, NAN], [NAN, 2]]),
        ("nan,-Inf,1e999,1e-999,1D2\n", [[NAN, -np.inf, np.inf, 0, 100]]),
        ("(1+2j), 1e-3-2e+1i,3j,4,1 - 1i,1+-2j\n", [[1 + 2j, 0.001 - 20j, 3j, 4, 1 - 1j, 1 - 2j]]),
        ("1,5+2,5i;3\n", [[1.5 + 2.5j, 3]]),
        ("1.234\t2.500\n", [[1.234, 2.5]]),
        ("1,234;2,500\n", [[1.234, 2.5]]),
        ("1.234.567;2.500\n", [[1234567, 2500]]),
        ('"12,34,567",1\n', [[1234567, 1]]),
        (",0,1\n0,5,6\n1,7,8\n", [[0, 5, 6], [1, 7, 8]]),
    ],
)
def test_the_cells_decide_the_type(files, text, expected):
    assert_same(files.array(files.put("table.txt", text)), np.asarray(expected))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n \n", "holds no numbers"),
        ("some words\nand more\n", "line 2, column 1: 'and more' is not a number"),
        ("1,2\n3,x\n", "line 2, column 2: 'x' is not a number"),
        ("1,2x,3\n4,5,6\n7,8,9\n", "line 1, column 2: '2x' is not a number"),
        ("x,y\nl,2\n3,4\n5,6\n", "line 2, column 1: 'l' is not a number"),
        ("1O\n2\n3\n", "line 1, column 1: '1O' is not a number"),
        ("1,2\n#DIV/0!,4\n", "line 2, column 1: '#DIV/0!' is not a number"),
        ("x\n#REF!\n4\n", "line 2, column 1: '#REF!' is not a number"),
        ("1,2\n3,50%\n", "'50%' is not a number"),
        ("1,2\n(3),4\n", "'(3)' is not a number"),
        ("1,2\n3,4\0\n" * 99, "not a text file"),
        ("1,2\n3,4\nTotal,6\n", "give max_rows=2"),
        ("name,v\nann,1\nbob,2\n", "line 2, column 1: 'ann' is not a number"),
        ("1,2,3\n4,5\n", "line 2 has 2 cells, but line 1 has 3"),
        ("1,2\n3,4,5\n6,7,8\n", "line 1 has 2 cells, but line 2 has 3"),
        ("1,5\n2\n3\n", "for one column with decimal commas, give decimal=comma"),
        ("x\n1,5\n2,25\n", "line 2: '1,5' could be one number or two"),
        ("1,500 200,250\n", "both commas and spaces"),
        ("1.234;5\n", "line 1, column 1: '1.234' could have decimals or thousands"),
        ("5\t1,234\n", "line 1, column 2: '1,234' could have decimals or thousands"),
        ("1,5;2\n3;4.5\n", "line 2, column 2: '4.5' is not a number with a decimal comma"),
        ('1,2\n3,"4\n5,6\n', "line 2, column 2: the quote is never closed"),
        (b"\x1f\x8b\x08", "gzip"),
        ("1,2\n".encode("utf-16")[:-1], "not valid UTF-16"),
    ],
)
def test_a_bad_or_ambiguous_table_is_refused_with_the_place(files, text, cause):
    assert cause in files.refusal(files.put("bad.csv", text))


PEOPLE = "Survey\nname,age,height\nAnn Lee,31,1.5\nBob,42,1.75\n"


@pytest.mark.parametrize(
    ("text", "params", "expected"),
    [
        (PEOPLE, {"columns": ["height", "age"]}, [[1.5, 31], [1.75, 42]]),
        (PEOPLE, {"columns": "age"}, [[31], [42]]),
        (PEOPLE, {"column_indices": [2], "max_rows": 1}, [[1.5]]),
        ("name,v\nann,NA\nbob,\ncy,2\n", {"columns": "v"}, [[NAN], [NAN], [2]]),
        ("nm,400,500\n1,2,3\n", {"header": True}, [[1, 2, 3]]),
        ("2020,2021\n1,2\n", {"columns": "2021"}, [[2]]),
        ("1,2\n3,4\n5,6\n", {"skip_rows": 2}, [[5, 6]]),
        ("1,2\nTotal,3\n", {"max_rows": 1}, [[1, 2]]),
        ("a,b\n", {"header": True}, np.zeros((0, 2))),
        ("x\n1,5\n2\n", {"decimal": "comma"}, [[1.5], [2]]),
        ("x\n1,5\n", {"delimiter": "comma"}, [[1, 5]]),
        ("1.234;5\n", {"decimal": ","}, [[1234, 5]]),
        ("1.234;5\n", {"decimal": "point"}, [[1.234, 5]]),
        ("1:2\n", {"delimiter": ":"}, [[1, 2]]),
        ("-128,1e2\n", {"dtype": "int8"}, np.array([[-128, 100]], "i1")),
        (f"{2**62 + 1},1.0\n", {"dtype": "int64"}, [[2**62 + 1, 1]]),
        ("0.1,,2\n", {"dtype": "float16"}, np.array([[0.1, NAN, 2]], "f2")),
    ],
)
def test_parameters_settle_what_is_read(files, text, params, expected):
    assert_same(files.array(files.put("table.csv", text), **params), np.asarray(expected))


@pytest.mark.parametrize(
    ("text", "params", "cause"),
    [
        (PEOPLE, {"columns": "Age"}, "no column is named 'Age'; the names are 'name', 'age'"),
        (PEOPLE, {"column_indices": 3}, "line 3 has 3 cells, so none has the index 3"),
        ("a,a\n1,2\n", {"columns": "a"}, "2 columns are named 'a'"),
        ("a,b\n1,2\n", {"header": False}, "line 1, column 1: 'a' is not a number"),
        ("1,,2\n", {"dtype": "int32"}, "line 1, column 2: '' is not a value of int32"),
        ("1,2.5\n", {"dtype": "int32"}, "'2.5' is not a value of int32"),
        ("1,256\n", {"dtype": "uint8"}, "'256' is not a value of uint8"),
        ("1,-1\n", {"dtype": "uint64"}, "'-1' is not a value of uint64"),
        ("1", {"delimiter": "ab", "status": 2}, "'ab' cannot separate numbers"),
        ("1", {"columns": [], "status": 2}, "an empty list chooses nothing"),
    ],
)
def test_parameters_that_do_not_fit_are_refused(files, text, params, cause):
    assert cause in files.refusal(files.put("table.csv", text), **params)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Samples,100\nx,y,z\n" + ROWS, "line 1 holds a number, but was taken for a title"),
        ("x,y,z\nlost,,\n" + ROWS, "line 2 follows the header, but was taken for a title"),
        ("x,y,z\nmm,mm,s\n" + ROWS, "line 2 follows the header, but was taken for its units"),
        ("x,y,z\n<0.1,<0.1,<0.1\n" + ROWS, "line 2 follows the header"),
        ("x,y\nm,s\n1,2\n", "line 2 was taken for the header, and the one above for a title"),
        ("x,y,z\n#1,2,3\n" + ROWS, "line 2 is like a row, but was taken for a comment"),
        (ROWS + "########,5,6\n" + ROWS, "line 3 is like a row"),
        ("1\n#N/D\n2\n", "line 2 is like a row"),
        ("x\nabout 1\n2\n", "line 2 was taken for the header"),
        ("1,2\n,\n3,4\n", "rows of empty cells were left out, the first on line 2"),
        (f"{2**53 + 1},0.5\n", f"line 1, column 1: '{2**53 + 1}' was rounded"),
    ],
)
def test_a_doubtful_loss_is_a_warning(files, text, warning):
    files.array(files.put("table.csv", text))
    assert warning in files.warnings


def test_the_wanted_columns_tell_a_header_from_its_units(files):
    path = files.put("table.csv", "x,y\nm,s\n1,2\n")
    assert_same(files.array(path, columns=["y"]), np.array([[2]]))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_long_table_is_judged_by_all_its_rows(files, end):
    expected = np.arange(360_000.0).reshape(-1, 3)
    lines = [f'{row};"a{end}b";{row + 1};{row + 2}{end}' for row in range(0, expected.size, 3)]
    path = files.put("long.csv", "".join(lines) + "0,5;c;1;2")
    assert_same(files.array(path, column_indices=[0, 2, 3]), np.vstack([expected, [0.5, 1, 2]]))
    path = files.put("long.csv", "".join(lines) + "1;c;x;2")
    assert "line 240001, column 3" in files.refusal(path, column_indices=[0, 2, 3])


def test_a_line_may_be_longer_than_a_read(files):
    expected = noise((2, 20_000))
    np.savetxt(files.folder / "wide.txt", expected)
    assert_same(files.array("wide.txt"), expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_bits_survive_the_round_trip(files, dtype):
    size = np.dtype(dtype).itemsize
    bits = np.random.default_rng(1).integers(2 if dtype == "?" else 256, size=(7, 3000 * size))
    array = bits.astype("u1").view(dtype).T
    path = files.convert(files.save(array), "table.csv")
    assert_same(np.loadtxt(path, dtype, delimiter=","), array)
    assert_same(files.array(path, dtype=array.dtype.name), array)


@pytest.mark.parametrize(
    ("array", "name", "params", "text"),
    [
        (np.array([[0.1, 2], [1e30, NAN]], "f4"), "a.csv", {}, "0.1,2.0\n1e+30,nan\n"),
        (np.array([[0.1, 1000]], "f2"), "a.tsv", {}, "0.1\t1000.0\n"),
        (np.array([[1 - 2j, 0.5j]]), "a.txt", {}, "1.0-2.0j 0.0+0.5j\n"),
        (np.array([True, False]), "a.csv", {"header": True}, "column_0\n1\n0\n"),
        (np.array(7), "a.csv", {}, "7\n"),
        (np.zeros((0, 2)), "a.csv", {"columns": ["a,b", 'c"']}, '"a,b","c"""\n'),
        (np.array([[1.5, 2]]), "a.csv", {"decimal": "comma"}, "1,5;2,0\n"),
        (np.array([[1.5, 2]]), "a.csv", {"decimal": ",", "delimiter": ","}, '"1,5","2,0"\n'),
        (np.array([1.5]), "a.csv", {"decimal": "comma"}, '"1,5"\n'),
        (
            np.array([(1, [2, 3])], [("n", "i1"), ("p", "f4", 2)]),
            "a.csv",
            {},
            "n,p_0,p_1\n1,2.0,3.0\n",
        ),
    ],
)
def test_a_table_is_written_as_asked(files, array, name, params, text):
    assert files.convert(files.save(array), name, write=params).read_text() == text


def test_the_names_of_columns_pass_through(files):
    source = files.put("people.csv", PEOPLE)
    read = {"column_indices": [1]}
    assert files.convert(source, "a.csv", read).read_text() == "age\n31\n42\n"
    assert files.convert(source, "a.csv", read, {"header": False}).read_text() == "31\n42\n"


def test_a_table_that_does_not_fit_is_not_written(files):
    message = files.refusal(files.save(noise((2, 3))), "never.csv", {"columns": ["a"]})
    assert "'columns' has 1 names, but the table has 3 columns" in message
    np.savez(files.folder / "two.npz", a=[1], b=[2, 3])
    assert "'b' has 2 rows, and the arrays before it 1" in files.refusal("two.npz", "never.csv")
