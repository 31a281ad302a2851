"""Points in PLY, text and .npy files, read and written."""

import csv
import io

import laspy
import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.testing import assert_allclose, assert_array_equal

from clouds import READ, WRITE, Site, xyz_of
from programs import needs_pdal, public, public_files

MAP = np.array(
    [
        [289814.15, 4320978.61, 170.76],
        [289814.64, 4320978.84, -0.05],
        [289815.1, 4320979.06, 170],
        [289815.68, 4320979.28, 1234.5],
    ]
)
PLY_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
PLY_TYPES |= {"float": "f4", "double": "f8"}


@pytest.fixture
def host(tmp_path):
    """For jobs with no compute step, which no backend takes part in."""
    return Site(tmp_path)


def save(site, name, content):
    path = site.folder / name
    if isinstance(content, np.ndarray):
        np.save(path, content)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def convert(site, source, name, *steps, read=None, **write):
    site.messages = site.run([READ | (read or {}), *steps, WRITE | {"path": name} | write], source)
    return site.out / name


def load(site, name, content, *steps, **read):
    return np.load(convert(site, save(site, name, content), "out.npy", *steps, read=read))


def xyz(records):
    return structured_to_unstructured(records[["x", "y", "z"]], float)


def records_of(**columns):
    columns = {name: np.asarray(values) for name, values in columns.items()}
    records = np.zeros(len(columns["x"]), [(n, v.dtype, v.shape[1:]) for n, v in columns.items()])
    for name, values in columns.items():
        records[name] = values
    return records


def lines(row="{} {} {}", end="\n", points=MAP):
    return "".join(row.format(*point) + end for point in points.tolist())


def ply(records, encoding, before=("", b""), after=("", b"")):
    """`before` and `after` are the header lines and the data of other elements."""
    names = {code: name for name, code in PLY_TYPES.items()}
    head = f"ply\nformat {encoding} 1.0\ncomment a test\n{before[0]}element vertex {len(records)}\n"
    head += "".join(f"property {names[code[1:]]} {name}\n" for name, code in records.dtype.descr)
    if encoding == "ascii":
        body = "".join(" ".join(map(str, row)) + "\n" for row in records.tolist()).encode()
    else:
        body = records.astype(records.dtype.newbyteorder(encoding.split("_")[1])).tobytes()
    return f"{head}{after[0]}end_header\n".encode() + before[1] + body + after[1]


def read_ply(path):
    head, body = path.read_bytes().split(b"end_header\n", 1)
    words = [line.split() for line in head.decode().splitlines()]
    dtype = [(line[2], PLY_TYPES[line[1]]) for line in words if line[0] == "property"]
    if words[1][1] == "ascii":
        return np.loadtxt(io.BytesIO(body), dtype, ndmin=1)
    return np.frombuffer(body, dtype)


def scan(count):
    """Coordinates with more digits than an int32 grid holds."""
    random = np.random.default_rng(1)
    x, y, z = (random.random((count, 3)) * [900, 900, 30] + [651000, 6861000, -5]).T
    return records_of(
        x=x,
        y=y,
        z=z,
        red=random.integers(0, 256, count, "u1"),
        label=random.integers(-(2**31), 2**31, count, "i4"),
        weight=(random.normal(size=count) * 10.0 ** random.integers(-30, 30, count)).astype("f4"),
    )


TEXTS = {
    "plain.xyz": lines(),
    "padded.xyz": lines("  {:14.3f}\t{:14.3f} {:9.3f} ", "\r\n"),
    "savetxt.txt": "# x y z\n" + lines("{:.18e} {:.18e} {:.18e}"),
    "cloudcompare.asc": "//X,Y,Z\n4\n" + lines("{},{},{}"),
    "slashes.xyz": "// X Y Z\n" + lines(),
    "two_scans.pts": "1\n" + lines(points=MAP[:1]) + "3\n" + lines(points=MAP[1:]),
    "german.csv": "X;Y;Z\r\n" + lines("{};{};{}", "\r\n").replace(".", ","),
    "commas.xyz": lines().replace(".", ","),
    "thousands.csv": "x,y,z\n" + lines('"{:,}","{:,}","{:,}"'),
    "marked.CSV": '\ufeff"X","Y","Z"\n' + lines("{}, {}, {},"),
    "excel.txt": ("x\ty\tz\r\n" + lines("{}\t{}\t{}", "\r\n")).encode("utf-16"),
    "hinted.csv": "sep=|\nx|y|z\n" + lines("{}|{}|{}", "\r"),
    "titled.csv": "Site 4, north\n\nElevation (m),Northing,Easting\n" + lines("{2},{1},{0}") + ",,",
    "pandas.csv": ",x,y,z\n" + lines("7,{},{},{}"),
    "labelled.csv": lines('"P, 1",{},{},{}'),
    "joined.csv": "".join("x,y,z\n" + lines("{},{},{}", points=part) for part in np.split(MAP, 2)),
}


def test_text_is_read_as_people_save_it(host):
    sources = [save(host, name, content) for name, content in TEXTS.items()]
    messages = host.run([READ, WRITE | {"path": "{stem}.npy"}], *sources)
    for source in sources:
        assert_array_equal(xyz(np.load(host.out / f"{source.stem}.npy")), MAP, source.name)
    (warning,) = (line for line in messages.splitlines() if "warning" in line)
    assert "labelled.csv" in warning
    assert "left out: the text of column 1" in warning


def test_names_and_types_become_those_of_las(host):
    head = "X Y Z R G B Nx Ny Nz scalar_Classification GpsTime Intensity id ratio ratio\n"
    found = load(host, "a.xyz", head + "1 2 3 255 0 9 0 0 1 2.000 7 0.5 9007199254740993 1.0 4\n")
    assert dict(found.dtype.descr) == {
        **dict.fromkeys(["x", "y", "z", "normal_x", "normal_y", "normal_z"], "<f8"),
        **dict.fromkeys(["red", "green", "blue", "classification"], "|u1"),
        **dict.fromkeys(["gps_time", "intensity", "ratio"], "<f8"),
        "id": "<i8",
        "ratio_2": "<i4",
    }
    assert found.tolist() == [(1, 2, 3, 255, 0, 9, 0, 0, 1, 2, 7, 0.5, 9007199254740993, 1, 4)]


def test_a_late_row_widens_its_column(site):
    text = "x,y,z,red,count\n" + "1,2,3,4,5\n" * 120_000 + "1,2,3,300,0.5\n"
    found = load(site, "a.csv", text, {"op": "points.filter", "where": "count < 1"})
    assert found.tolist() == [(1, 2, 3, 300, 0.5)]


def test_parameters_say_what_cannot_be_detected(host):
    told = {"columns": ["-", "y", "x", "z"], "delimiter": ":", "decimal": "comma", "skip_rows": 1}
    found = load(host, "a.txt", "1:2:3:4\n7:1,250:2,500:3:9\n", **told)
    assert found.dtype.names == ("x", "y", "z", "column_5")
    assert found.tolist() == [(2.5, 1.25, 3, 9)]


def test_pts_names_its_columns_and_checks_its_count(host):
    found = load(host, "a.pts", "2\n1 2 3 -1200 10 20 30\n")
    assert found.dtype.names == ("x", "y", "z", "intensity", "red", "green", "blue")
    assert "says that it has 2 points, but has 1" in host.messages


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_gives_its_vertices_and_names_the_rest(host, encoding):
    points = scan(20_000)
    faces = "element face 2\nproperty list uchar short vertex_indices\n"
    data = b"1 0\n2 0 1\n" if encoding == "ascii" else bytes([1, 0, 0, 2, 0, 0, 1, 1])
    content = ply(points, encoding, (faces, data), (faces.replace("face", "edge"), data))
    found = load(host, "named_wrongly.xyz", content)
    assert found.dtype == points.dtype
    assert_array_equal(found, points)
    assert "left out: 2 of 'face', 2 of 'edge'" in host.messages


def test_ply_vertices_may_hold_lists(host):
    head = "ply\r\nformat {} 1.0\r\nelement vertex 2\r\nproperty uint8 x\r\n"
    head += (
        "property list uchar uchar views\r\nproperty uint8 y\r\nproperty uint8 z\r\nend_header\r\n"
    )
    binary = head.format("binary_big_endian").encode() + bytes([10, 2, 9, 9, 2, 3, 4, 0, 5, 6])
    for content in binary, head.format("ascii") + "10 2 9 9 2 3\r\n4 0 5 6\r\n":
        assert load(host, "a.ply", content).tolist() == [(10, 2, 3), (4, 5, 6)]


def test_ascii_ply_keeps_digits_beyond_its_declared_floats(host):
    head = "ply\nformat ascii 1.0\nelement vertex 4\n"
    head += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header\n"
    assert_array_equal(xyz(load(host, "a.ply", head + lines().replace(".", ","))), MAP)


def test_npy_matrices_of_any_type_and_order(host):
    matrix = np.arange(20).reshape(4, 5)
    for array in matrix.astype(">i2"), np.asfortranarray(matrix / 7), matrix.astype("f2"):
        found = load(host, "a.npy", array)
        assert found.dtype.names == ("x", "y", "z", "column_4", "column_5")
        assert_array_equal(structured_to_unstructured(found), array)


def test_npy_records(host):
    dtype = [("name", "U3"), ("seen", "?"), ("xyz", ">f8", 3), ("scores", "f4", 2)]
    array = np.zeros(4, np.dtype(dtype, align=True))
    array["xyz"], array["seen"], array["scores"] = MAP, [1, 0, 0, 1], np.arange(8).reshape(4, 2)
    found = load(host, "a.npy", array)
    assert_array_equal(xyz(found), MAP)
    assert_array_equal(found["seen"], array["seen"])
    assert_array_equal(found["scores"], array["scores"])
    assert "left out: the field 'name'" in host.messages
    text = convert(host, host.folder / "a.npy", "a.csv").read_text().splitlines()
    assert text[0] == "x,y,z,seen,scores_0,scores_1"
    assert text[2].endswith(",0,2.0,3.0")


def test_faults_are_named(host):
    good = ply(scan(5), "binary_little_endian")
    text = ply(records_of(x=[1.0], y=[2.0], z=np.uint8([3])), "ascii")
    faults = {
        "empty.csv": ("", "the file is empty"),
        "flat.xyz": ("1.5 2\n3 4\n", "2 columns of numbers"),
        "names.csv": ("a,b,c\n1,2,3\n", "no column of numbers is named x"),
        "typo.csv": ("x,y,z\n1,2,3\n4,5,6\n7,8,9O\n", "line 4, column 3: '9O' is not a number"),
        "short.xyz": (lines() + "1 2\n", "line 5 has 2 cells"),
        "long.xyz": (lines() + "1 2 3 4\n", "line 5 has 4 cells"),
        "marks.xyz": ("1,250\t2,500\t3,750\n", "give decimal=point or decimal=comma"),
        "late.xyz": ("1\t2\t3\n" * 2000 + "1,250\t2\t3\n", "give decimal=point or decimal=comma"),
        "turned.xyz": (("1 " * 5000 + "\n") * 3, "points need a row each"),
        "cut.ply": (good[:-1], "truncated"),
        "huge.ply": (
            good.replace(b"vertex 5", b"vertex 4000000000"),
            "more than the file can hold",
        ),
        "endless.ply": (good[: good.index(b"property")], "no end_header"),
        "few.ply": (text.replace(b"vertex 1", b"vertex 2"), "promises 2 of 'vertex'"),
        "range.ply": (text.replace(b" 3\n", b" 256\n"), "'256' is not a value of the type"),
        "wide.npy": (np.zeros((5, 2)), "shape is (5, 2)"),
        "pickled.npy": (np.array([[None] * 3]), "pickled"),
    }
    sources = [save(host, name, content) for name, (content, _) in faults.items()]
    host.run([READ, WRITE | {"path": "{stem}.npy"}], *sources, status=1)
    errors = {job["input"].split("/")[-1]: job["error"] for job in host.report["jobs"]}
    for name, (_, cause) in faults.items():
        assert cause in (errors[name] or ""), name
    assert not list(host.out.glob("*"))


@pytest.mark.parametrize("count", [0, 1, 12_000])
def test_what_is_written_reads_back_equal(host, count):
    points = scan(count)
    writers = [WRITE | {"path": name} for name in ("a.ply", "a.xyz", "a.csv", "a.npy")]
    writers.append(WRITE | {"path": "text.ply", "ascii": True})
    host.run([READ, *writers], save(host, "in.npy", points))
    written = host.out.rename(host.folder / "written")
    host.run([READ, WRITE | {"path": "{name}.npy"}], *written.iterdir())
    again = sorted(host.out.iterdir())
    assert len(again) == len(writers)
    for path in again:
        found = np.load(path)
        assert found.dtype.names == points.dtype.names
        assert_array_equal(found.astype(points.dtype), points, path.name)
    if count == 0:
        return
    assert_array_equal(read_ply(written / "a.ply"), points)
    assert_array_equal(read_ply(written / "text.ply"), points)
    for name, delimiter in ("a.xyz", " "), ("a.csv", ","):
        found = np.loadtxt(written / name, points.dtype, delimiter=delimiter, skiprows=1, ndmin=1)
        assert_array_equal(found, points)


def test_las_coordinates_are_printed_as_their_decimals(host):
    source = host.cloud(MAP, scale=[0.01, 0.005, 0.01], intensity=7)
    chosen = {"columns": ["x", "y", "z", "intensity"]}
    assert convert(host, source, "a.txt", **chosen).read_text() == (
        "x,y,z,intensity\n" + lines("{},{},{},7")
    )
    styled = convert(host, source, "a.xyz", precision=3, delimiter="tab", header=False, **chosen)
    assert styled.read_text() == lines("{:.3f}\t{:.3f}\t{:.3f}\t7")
    matrix = np.load(convert(host, source, "a.npy", header=False, **chosen))
    assert_array_equal(matrix, np.column_stack([xyz_of(laspy.read(source)), [7] * 4]))


def test_text_becomes_las_without_loss(host):
    source = save(host, "a.csv", "x,y,z,red,green,blue\n" + lines("{},{},{},255,1,0"))
    cloud = laspy.read(convert(host, source, "a.las"))
    assert_allclose(xyz_of(cloud), MAP, rtol=0, atol=1e-8)
    assert (cloud.red[0], cloud.green[0], cloud.blue[0]) == (65535, 257, 0)


def test_column_names_stay_text(host):
    names = ["=SUM(A1)", "-1", "'quoted'", 'a "b", c', "two words", "two_words", "2020", "höhe"]
    source = save(host, "in.npy", np.ones(2, [(name, "f4") for name in ["x", "y", "z", *names]]))
    for name in "a.csv", "a.xyz":
        written = convert(host, source, name)
        assert list(np.load(convert(host, written, "again.npy")).dtype.names[3:]) == names
        assert "warning" not in host.messages
    with (host.out / "a.csv").open(encoding="utf-8") as file:
        assert next(csv.reader(file))[3:] == ["'=SUM(A1)", "'-1", "''quoted'", *names[3:]]
    in_ply = read_ply(convert(host, source, "a.ply")).dtype.names
    assert in_ply[6:9] == ('a_"b",_c', "two_words", "two_words_2")


def test_ply_holds_no_long_integers(host):
    source = save(host, "a.csv", "x,y,z,id\n1,2,3,5000000000\n")
    assert read_ply(convert(host, source, "a.ply"))["id"] == 5e9
    save(host, "a.csv", "x,y,z,id\n1,2,3,9007199254740993\n")
    messages = host.run([READ, WRITE | {"path": "b.ply"}], source, status=1)
    assert "would round the long integers in 'id'" in messages


def test_kept_points_keep_all_digits_and_moved_ones_move(site):
    points = scan(500)
    kept = points[points["red"] > 100]
    keep = {"op": "points.filter", "where": "red > 100"}
    assert_array_equal(load(site, "a.npy", points, keep), kept)
    moved = load(site, "a.npy", points, keep, {"op": "points.transform", "translate": [0, 0, 2]})
    assert_allclose(xyz(moved), xyz(kept) + np.array([0, 0, 2]), rtol=0, atol=1e-6)
    chosen = convert(site, site.folder / "a.npy", "b.npy", where="red > 100")
    assert_array_equal(np.load(chosen), kept)


def test_points_without_a_place_are_nobodys_neighbour(site):
    points = scan(60)
    features = {"op": "points.features", "k": 5}
    lost = [0, 7, 8, 59]
    expected = load(site, "clean.npy", np.delete(points, lost), features)
    points["x"][[0, 7]], points["y"][7], points["z"][[8, 59]] = np.nan, np.inf, -np.inf
    found = load(site, "a.ply", ply(points, "ascii"), features)
    assert site.messages.count("warning") == 1
    assert "4 points have a NaN or infinite coordinate" in site.messages
    assert_array_equal(np.delete(found, lost), expected)
    for name in found.dtype.names:
        degenerate = [int(name == "normal_z")] * len(lost)
        wanted = points[name][lost] if name in points.dtype.names else degenerate
        assert_array_equal(found[name][lost], wanted, name)
    assert len(site.apply(site.folder / "a.ply")) == len(expected)


def test_a_cloud_of_nan_alone(site):
    found = load(site, "a.xyz", "nan nan nan\n" * 3, {"op": "points.features"})
    assert np.isnan(xyz(found)).all()
    assert found["normal_z"].tolist() == [1, 1, 1]


def test_a_coarse_grid_is_told(host):
    points = np.array([[0.125, 0, 0], [1e12, 0, 0]])
    assert_array_equal(xyz(load(host, "a.npy", points)), points)
    assert "x runs from 0.125 to 1e+12" in host.messages


def test_latitudes_are_degrees(host):
    source = save(host, "a.csv", "Lat,Lon,Alt\n48.85,2.35,35\n")
    assert "degrees" in host.refusal(source, {"op": "points.features"})


@needs_pdal
def test_pdal_opens_what_is_written(host):
    columns = {"intensity": [1, 2, 3, 60000], "classification": 2, "gps_time": 1e8 + 0.125}
    source = host.cloud(MAP, **columns)
    for name, text in ("a.ply", False), ("text.ply", True), ("a.xyz", True), ("a.csv", True):
        reader = "readers.ply" if name.endswith("ply") else "readers.text"
        written = convert(host, source, name, ascii=text)
        host.pdal({"type": reader, "filename": written}, host.folder / "pdal.las")
        found = laspy.read(host.folder / "pdal.las")
        assert_allclose(xyz_of(found), MAP, rtol=0, atol=1e-6)
        assert list(found.intensity) == columns["intensity"]
        assert list(found.classification) == [2] * 4


@needs_pdal
@pytest.mark.parametrize("name", public_files("variety/*.ply", "variety/*.txt", "variety/*.xyz"))
def test_public_files_read_as_in_pdal(host, name):
    source = public(name)
    faults = {"no_vertex.ply": "no element 'vertex'", "utm17_3.txt": "line 5 has 4 cells"}
    if source.name in faults:
        assert faults[source.name] in host.refusal(source)
        return
    found = np.load(convert(host, source, "a.npy"))
    if source.suffix == ".xyz":  # PDAL needs a header
        assert_array_equal(xyz(found), np.loadtxt(source))
        return
    text = host.folder / "pdal.csv"
    host.pdal(source, {"type": "writers.text", "filename": text, "precision": 17})
    expected = np.genfromtxt(text, delimiter=",", names=True, case_sensitive="lower", ndmin=1)
    assert len(found.dtype) == len(expected.dtype)
    for column in found.dtype.names:
        assert_allclose(found[column], expected[column.replace("_", "")], rtol=1e-7, atol=1e-15)


def test_heights_beside_fine_degrees_have_room_to_move(host):
    source = save(host, "a.csv", "lon,lat,alt\n2.123456789,48.123456789,100.25\n")
    found = host.apply(source, {"op": "expr", "column": "z", "formula": "z + 4000"})
    assert_allclose(xyz_of(found), [[2.123456789, 48.123456789, 4100.25]], rtol=0, atol=1e-10)


def test_a_scan_angle_in_degrees_finds_its_field(host):
    found = host.apply(save(host, "a.csv", "X,Y,Z,ScanAngleRank\n1,2,3,-12\n"))
    assert found.scan_angle.tolist() == [-2000]
    assert not list(found.point_format.extra_dimension_names)
