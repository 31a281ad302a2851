"""Formulas on images and on point columns."""

import json

import numpy as np
import pytest
import tifffile

from arrays import Sheet, assert_same
from programs import onepath

PHOTO = np.random.default_rng(1).integers(0, 256, (150, 210, 3), "uint8")
WIDE = PHOTO.astype("int64")
NODATA_TAG = 42113


def read_image(sheet, pixels, nodata=None, **params):
    path = f"{len(sheet.steps)}.tif"
    tags = [] if nodata is None else [(NODATA_TAG, "s", 0, str(nodata), True)]
    tags += [(33550, "d", 3, (2, 2, 0), True), (33922, "d", 6, (0, 0, 0, 500, 900, 0), True)]
    layout = {"photometric": "minisblack", "planarconfig": "contig", "extratags": tags}
    tifffile.imwrite(sheet.folder / path, pixels, **layout)
    return sheet.step("image.read", path=path, **params)


def run_images(sheet, cases, *options):
    """A case is a step's id, its pixels, and its nodata. All keep their georeferencing."""
    for step, _, _ in cases:
        sheet.step("image.write", step, path=f"{step}.tif", compression="none")
    sheet.execute(*options)
    for step, expected, nodata in cases:
        path = sheet.folder / "out" / f"{step}.tif"
        assert_same(tifffile.imread(path), expected)
        attributes = json.loads(onepath("info", path, "--json").stdout)["attributes"]
        assert attributes["geotransform"] == [500, 2, 0, 900, 0, -2]
        with tifffile.TiffFile(path) as file:
            found = file.pages[0].tags.valueof(NODATA_TAG)
        np.testing.assert_equal(found and float(found), nodata)


def test_an_images_default_type_loses_nothing_and_dtype_rounds_and_clamps(sheet):
    photo = read_image(sheet, PHOTO)
    cases = [
        ("255 - x", None, 255 - PHOTO),
        ("x * 2", None, np.uint16(WIDE * 2)),
        ("x[..., 0] - x[..., 1]", None, np.int16(WIDE[..., 0] - WIDE[..., 1])),
        ("x * x * x", None, np.int32(WIDE**3)),
        ("x ** 5", None, WIDE**5),
        ("clip(x * 2 - 9, 0, 255)", None, np.uint8(np.clip(WIDE * 2 - 9, 0, 255))),
        ("((x << 3) % 256 | x >> 1) // 2", None, np.uint8(((WIDE << 3) % 256 | WIDE >> 1) // 2)),
        ("255 * (x > 99)", None, np.uint8(255 * (PHOTO > 99))),
        ("x[..., ::-1] > 99", None, np.uint8(PHOTO[..., ::-1] > 99)),
        ("clip(int(x * 1.5), 0, 255)", None, np.uint8(np.clip(WIDE * 3 // 2, 0, 255))),
        ("index(1)", None, np.uint8(np.indices(PHOTO.shape)[1])),
        ("x / 7", None, np.float32(PHOTO / 7)),
        ("x * 1.5 - 50", "uint8", np.uint8(np.clip(np.rint(PHOTO * 1.5 - 50), 0, 255))),
        ("x * 300 - 40000", "int16", np.int16(np.clip(WIDE * 300 - 40000, -32768, 32767))),
    ]
    steps = [
        (sheet.step("expr", photo, formula=formula, **{"dtype": dtype} if dtype else {}), out, None)
        for formula, dtype, out in cases
    ]
    run_images(sheet, steps)


def test_nodata_propagates(sheet):
    a, b = read_image(sheet, PHOTO, 7, id="a"), read_image(sheet, PHOTO[::-1], 9, id="b")
    holes, red = PHOTO == 7, PHOTO[..., 0]
    both = holes | (PHOTO[::-1] == 9)
    ratio = np.float32(np.where(holes[..., 0] | holes[..., 2], np.nan, red / (WIDE[..., 2] + 1)))
    sheet.step("expr", a, formula="x[..., 0] / (x[..., 2] + 1)")
    cases = [
        (
            sheet.step("expr", formula="x > 1"),
            np.uint8(np.where(np.isnan(ratio), 255, ratio > 1)),
            255,
        ),
        (sheet.step("expr", a, formula="x[..., 0] / (x[..., 2] + 1)"), ratio, np.nan),
        (
            sheet.step("expr", a, b, formula="a + b"),
            np.uint16(np.where(both, 65535, WIDE + WIDE[::-1])),
            65535,
        ),
    ]
    run_images(sheet, cases)


def test_no_result_is_taken_for_nodata_and_nodata_can_be_filled(sheet):
    white, black = read_image(sheet, PHOTO, 255), read_image(sheet, PHOTO, 0)
    cases = [
        (white, "255 - x", np.uint16(np.where(PHOTO == 255, 65535, 255 - WIDE)), 65535),
        (white, "x // 2", np.uint8(np.where(PHOTO == 255, 255, WIDE // 2)), 255),
        (black, "where(x > 99, 1, 0)", np.uint8(np.where(PHOTO == 0, 255, PHOTO > 99)), 255),
        (black, "x + 1", np.uint16(np.where(PHOTO == 0, 0, WIDE + 1)), 0),
        (black, "fill_nodata(x, 9)", np.uint8(np.where(PHOTO == 0, 9, PHOTO)), None),
    ]
    run_images(sheet, [(sheet.step("expr", it, formula=text), *rest) for it, text, *rest in cases])


def test_tiles_give_the_whole_images_pixels(tmp_path, backend):
    sheet = Sheet(tmp_path, "sim" if backend == "cpu" else backend)
    read_image(sheet, PHOTO, id="a")
    sheet.step("image.flip", id="b")
    sheet.step("expr", "a", "b", formula="a[..., 0] + b[..., 2] + index(0) * size(1)")
    last = sheet.step("expr", formula="x - index(1)", dtype="float32")
    rows, columns = np.indices(PHOTO.shape[:2])
    expected = np.float32(WIDE[..., 0] + WIDE[:, ::-1, 2] + rows * 210 - columns)
    run_images(sheet, [(last, expected, None)], "--device-memory=150K")
    assert sheet.report["jobs"][0]["chunks"] > 1


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"formula": "x[1:]"}, "(149, 210, 3) lacks the height and width"),
        ({"formula": "x * 1j"}, "an image cannot be complex"),
        ({"formula": "x", "dtype": "bool"}, "an image cannot be of bool"),
        ({"formula": "x", "column": "z"}, "'column' is for points"),
        ({"formula": "x[::-1]"}, "needs all of its input at once"),
        ({"formula": "x - x[:1]"}, "needs all of its input at once"),
    ],
)
def test_what_an_image_cannot_take_is_refused(tmp_path, params, message):
    sheet = Sheet(tmp_path, "sim")
    sheet.step("expr", read_image(sheet, PHOTO), **params)
    sheet.step("image.write", path="never.tif")
    assert message in sheet.execute("--device-memory=100K", status=1).stderr


def read_cloud(sheet, count=20_000):
    laspy = pytest.importorskip("laspy")
    header = laspy.LasHeader(point_format=8, version="1.4")
    header.scales, header.offsets = [0.01] * 3, [600_000, 5_000_000, 0]
    header.add_extra_dim(laspy.ExtraBytesParams("Intensity", "int16", scales=[0.5], offsets=[10]))
    cloud = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(count, header=header))
    for seed, name in enumerate(["X", "Y", "Z", "red", "nir", "intensity"]):
        cloud[name] = np.random.default_rng(seed).integers(1, 65536, count)
    cloud["Intensity"] = np.arange(count) % 99 / 2
    cloud.write(sheet.folder / "in.las")
    sheet.step("points.read", path="in.las")
    return cloud


def written_cloud(sheet, *options):
    sheet.step("points.write", path="out.laz" if sheet.backend == "cpu" else "out.las")
    sheet.execute(*options)
    return pytest.importorskip("laspy").read(sheet.folder / "out" / sheet.steps[-1]["path"])


@pytest.mark.parametrize("in_chunks", [False, True])
def test_columns_are_added_and_replaced_in_one_step(tmp_path, backend, in_chunks):
    sheet = Sheet(tmp_path, "sim" if in_chunks and backend == "cpu" else backend)
    before = read_cloud(sheet)
    sheet.step("expr", formula="(NIR - red) / (nir + Red)", column="ndvi")
    sheet.step("expr", formula="z + 1000.004", column="Z")
    sheet.step("expr", formula="ndvi > 0.25", column="classification")
    sheet.step("expr", formula="x - z", column="gap", dtype="float64")
    sheet.step("expr", formula="Intensity + 1.5", column="Intensity")
    after = written_cloud(sheet, *["--device-memory=300K"] * in_chunks)

    nir, red = np.int64(before.nir), np.int64(before.red)
    assert_same(after.ndvi, np.float32((nir - red) / (nir + red)))
    assert_same(after.Z, before.Z + 100_000)
    assert_same(after.classification, np.uint8(after.ndvi > 0.25))
    assert_same(after.gap, np.array(before.x) - np.array(after.z))
    assert_same(np.array(after["Intensity"]), np.array(before["Intensity"]) + 1.5)
    assert_same(after.intensity, before.intensity)
    assert (after.header.z_min, after.header.z_max) == (after.z.min(), after.z.max())
    (job,) = sheet.report["jobs"]
    assert len(job["steps"]) == 3
    assert (job["chunks"] > 1) == in_chunks


def test_only_the_columns_that_are_named_are_uploaded(tmp_path):
    sheet = Sheet(tmp_path, "sim")
    before = read_cloud(sheet)
    sheet.step("expr", formula="intensity / 2 + index(0) % 2", column="intensity")
    expected = np.rint(before.intensity / 2 + np.arange(len(before)) % 2)
    assert_same(written_cloud(sheet).intensity, np.uint16(expected))
    assert sheet.report["jobs"][0]["upload_mb"] == pytest.approx(
        before.intensity.nbytes / 2**20, 0.05
    )


def test_a_cloud_without_points_gets_its_column(sheet):
    read_cloud(sheet, 0)
    sheet.step("expr", formula="z", column="height")
    assert written_cloud(sheet).height.shape == (0,)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"formula": "red * 2", "column": "red"}, "'red', which is uint16 and holds 0 to 65535"),
        ({"formula": "where(index(0) == 7, nan, z)", "column": "z"}, "does not fit the column 'z'"),
        ({"formula": "z * 1e300", "column": "big"}, "'big', which is float32"),
    ],
)
def test_a_value_that_does_not_fit_is_an_error_even_if_it_is_replaced(sheet, params, message):
    read_cloud(sheet)
    sheet.step("expr", **params)
    sheet.step("expr", formula="1", column=params["column"])
    sheet.step("points.write", path="never.las")
    assert message in sheet.execute(status=1).stderr
    assert not (sheet.folder / "out" / "never.las").exists()


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"formula": "z"}, "needs 'column'"),
        ({"formula": "nri", "column": "a"}, "did you mean 'nir'?"),
        ({"formula": "z", "column": "red", "dtype": "float32"}, "'red' stays uint16"),
        ({"formula": "z[1:]", "column": "a"}, "(19999,) does not fit a column's (20000,)"),
        ({"formula": "99", "column": "return_number"}, "holds only 0 to 15"),
    ],
)
def test_what_a_cloud_cannot_take_is_refused(tmp_path, params, message):
    sheet = Sheet(tmp_path)
    read_cloud(sheet)
    sheet.step("expr", **params)
    sheet.step("points.write", path="never.las")
    assert message in sheet.execute(status=1).stderr
