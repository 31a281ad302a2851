"""Images and point columns as arrays, and back."""

import numpy as np
import pytest

from arrays import Sheet, noise


@pytest.fixture
def cloud(synthetic_tile):
    return pytest.importorskip("laspy").read(synthetic_tile)


def test_an_image_is_an_array_and_back(sheet):
    for pixels in (noise((9, 7, 3), "uint8"), noise((9, 7), "float32")):
        for source in (sheet.read(pixels), sheet.strided(pixels)):
            for index, part in ((":", pixels), ("1:", pixels[1:])):
                image = sheet.step("array.to_image", sheet.step("array.slice", source, index=index))
                padded = sheet.step("image.pad", image, size=1, border="constant")
                expected = np.pad(part, [(1, 1), (1, 1), (0, 0)][: part.ndim])
                sheet.expect(sheet.step("array.from_image", padded), expected)
    wild = np.array([[-3, 0.5, 1.5, 254.6, 1e9, np.nan]])
    image = sheet.step("array.to_image", sheet.strided(wild), dtype="uint8")
    sheet.expect(sheet.step("array.from_image", image), np.uint8([[0, 0, 2, 255, 255, 0]]))
    image = sheet.step("array.to_image", np.array([[-1, 2**62 + 1]]), dtype="uint64")
    sheet.expect(sheet.step("array.from_image", image), np.uint64([[0, 2**62 + 1]]))
    sheet.run()


def test_an_image_lends_its_traits(sheet):
    tifffile = pytest.importorskip("tifffile")
    heights, nodata_tag = noise((4, 5), "float32"), 42113
    tifffile.imwrite(sheet.folder / "in.tif", heights, extratags=[(nodata_tag, "s", 0, "-9999")])
    original = sheet.step("image.read", path="in.tif")
    ordered = sheet.step("array.sort", sheet.step("array.from_image", original))
    image = sheet.step("array.to_image", ordered, original)
    sheet.step("image.write", image, path="a.tif", compression="none")
    sheet.run()
    with tifffile.TiffFile(sheet.folder / "out" / "a.tif") as written:
        assert float(written.pages[0].tags[nodata_tag].value) == -9999
        np.testing.assert_array_equal(written.asarray(), np.sort(heights))
    sheet.step("array.to_image", noise((5, 4)), original)
    assert "(5, 4), and the image (4, 5, 1)" in sheet.execute(status=1).stderr


def test_columns_are_arrays(sheet, synthetic_tile, cloud):
    points = sheet.step("points.read", path=str(synthetic_tile))
    sheet.expect(sheet.step("array.from_points", points), cloud.xyz)
    sheet.expect(sheet.step("array.from_points", points, columns="Intensity"), cloud.intensity)
    sheet.expect(sheet.step("array.from_points", points, columns="z", raw=True), cloud.Z)
    both = sheet.step("array.from_points", points, columns=["classification", "intensity"])
    sheet.expect(both, np.column_stack([cloud.classification, cloud.intensity]))
    sheet.run()


def test_arrays_become_columns(sheet, synthetic_tile, cloud):
    points = sheet.step("points.read", path=str(synthetic_tile))
    table = np.column_stack([noise(len(cloud)), np.arange(len(cloud)) / 4])
    points = sheet.step("array.to_points", table, points, columns=["score", "INTENSITY"])
    points = sheet.step("array.to_points", table[:, 0] > 0, points, columns="is_high")
    flipped = sheet.step("array.slice", sheet.step("array.from_points", points), index="::-1")
    sheet.step("points.write", sheet.step("array.to_points", flipped, points), path="a.laz")
    sheet.run()
    found = pytest.importorskip("laspy").read(sheet.folder / "out" / "a.laz")
    np.testing.assert_array_equal(found["score"], table[:, 0])
    np.testing.assert_array_equal(found["is_high"], table[:, 0] > 0)
    np.testing.assert_array_equal(found.intensity, np.rint(table[:, 1]))
    np.testing.assert_array_equal(found.xyz, cloud.xyz[::-1])
    np.testing.assert_array_equal(found.gps_time, cloud.gps_time)


def test_a_column_goes_there_and_back_without_a_copy(tmp_path, synthetic_tile):
    sheet = Sheet(tmp_path, "sim")
    points = sheet.step("points.read", path=str(synthetic_tile))
    column = sheet.step("array.from_points", points, columns="intensity")
    sheet.step(
        "points.write", sheet.step("array.to_points", column, points, columns="a"), path="a.las"
    )
    sheet.run()
    assert sheet.report["jobs"][0]["peak_device_mb"] == 0
    found = pytest.importorskip("laspy").read(tmp_path / "out" / "a.las")
    np.testing.assert_array_equal(found["a"], found.intensity)


@pytest.mark.parametrize(
    ("values", "columns", "message"),
    [
        (np.arange(30_000) * 3, "intensity", "point 21846 does not fit 'intensity'"),
        (np.zeros(7), "a", "(7,), and the points and 'columns' make (30000, 1)"),
        (np.zeros((30_000, 2)), ["z", "Z"], "named twice"),
    ],
)
def test_values_that_do_not_fit_are_refused(sheet, synthetic_tile, values, columns, message):
    points = sheet.step("points.read", path=str(synthetic_tile))
    sheet.step("array.to_points", values, points, columns=columns)
    assert message in sheet.execute(status=1).stderr
