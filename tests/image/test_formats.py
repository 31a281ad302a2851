"""Files of each format, made and read back by other libraries."""

import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image, JpegImagePlugin

from image_files import (
    as_gdal_reads,
    as_pillow_reads,
    assert_same,
    attributes,
    convert,
    noise,
    photo,
)
from programs import onepath

rasterio = pytest.importorskip("rasterio")

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

TYPES = [f"{kind}int{bits}" for kind in ("u", "") for bits in (8, 16, 32, 64)]
TYPES += ["float32", "float64"]


def save_arrays(folder, arrays):
    folder.mkdir()
    for name, array in arrays.items():
        np.save(folder / name, array)
    return folder


def images(types, channels, sizes=((1, 1), (1, 32768), (9, 1), (67, 131), (300, 500))):
    """The last size has several strips."""
    return {
        f"{dtype}-{count}-{height}x{width}.npy": noise(
            height, width, *([count] if count > 1 else []), dtype=dtype
        )
        for dtype in types
        for count in channels
        for height, width in sizes
    }


def as_pillow_reads_pnm(path):
    pixels = as_pillow_reads(path)
    return pixels.astype("uint16") if pixels.dtype == np.int32 else pixels


SMALL = ((37, 53),)
LOSSLESS = {
    "png": ("png", {}, images(["uint8", "uint16"], [1, 2, 3, 4]), as_gdal_reads),
    "png stored": ("png", {"level": 0}, images(["uint8"], [3]), as_pillow_reads),
    "png small": ("png", {"level": 9}, images(["uint8"], [3]), as_pillow_reads),
    "png of few bytes": (
        "png",
        {},
        images(["uint8"], [1], [(1, n) for n in range(12, 40)]),
        as_pillow_reads,
    ),
    "png of one long row": ("png", {}, images(["uint8"], [3], [(2, 800_000)]), as_pillow_reads),
    "tiff": ("tif", {}, images(TYPES, [1, 2, 3, 4, 7], SMALL), as_gdal_reads),
    "tiff strips": ("tiff", {}, images(["uint16"], [3]), tifffile.imread),
    **{
        f"tiff {name}": (
            "tif",
            {"compression": name},
            images(["uint8", "float32"], [3]),
            as_gdal_reads,
        )
        for name in ("none", "lzw", "packbits", "zstd")
    },
    "webp": ("webp", {"lossless": True}, images(["uint8"], [3, 4], SMALL), as_pillow_reads),
    "pgm": ("pgm", {}, images(["uint8", "uint16"], [1]), as_pillow_reads_pnm),
    "ppm": ("ppm", {}, images(["uint8", "uint16"], [3]), as_gdal_reads),
    "pbm": ("pbm", {}, {"a.npy": (noise(9, 21) & 1) * np.uint8(255)}, as_pillow_reads),
    "pfm": ("pfm", {}, images(["float32"], [1]), as_pillow_reads),
    "pfm colour": ("pfm", {}, images(["float32"], [3], SMALL), None),
    "pam": ("pam", {}, images(["uint8", "uint16"], [1, 2, 3, 4, 5], SMALL), None),
    "npy": ("npy", {}, images(TYPES, [1, 3, 9], SMALL), np.load),
}


@pytest.mark.parametrize("case", LOSSLESS)
def test_lossless_formats_keep_every_sample(tmp_path, case):
    suffix, parameters, arrays, peer = LOSSLESS[case]
    written = convert(
        save_arrays(tmp_path / "in", arrays), tmp_path / "a", suffix, write=parameters
    )
    read_back = convert(written.out, tmp_path / "b")
    for name, array in arrays.items():
        assert_same(read_back.array(f"{name}.{suffix}"), array, name)
        if peer is not None:
            assert_same(peer(written.path(name)), array, name)


@pytest.mark.parametrize(
    "parameters",
    [{}, {"subsampling": "4:2:2", "quality": 60}, {"subsampling": "4:4:4"}, {"progressive": True}],
    ids=str,
)
def test_jpeg_strips_give_the_pixels_of_one_pass(tmp_path, parameters):
    arrays = {
        "many strips.npy": photo(601, 4001),
        "grey.npy": photo(700, 500)[..., 0],
        "wide.npy": photo(17, 32768),
        "one.npy": photo(1, 1),
    }
    written = convert(
        save_arrays(tmp_path / "in", arrays), tmp_path / "out", "jpg", write=parameters
    )
    for name, array in arrays.items():
        expected = tmp_path / "expected.jpg"
        Image.fromarray(array).save(expected, **{"quality": 95, **parameters})
        assert_same(as_pillow_reads(written.path(name)), as_pillow_reads(expected), name)
    with Image.open(written.path("one.npy")) as image:
        sampling = ["4:4:4", "4:2:2", "4:2:0"][JpegImagePlugin.get_sampling(image)]
        assert sampling == parameters.get("subsampling", "4:2:0")
        assert ("progressive" in image.info) == ("progressive" in parameters)


def test_lossy_webp_follows_its_quality_and_takes_grey(tmp_path):
    arrays = {"rgb.npy": photo(90, 120), "grey.npy": photo(90, 120)[..., :2]}
    source = save_arrays(tmp_path / "in", arrays)
    fine = convert(source, tmp_path / "fine", "webp")
    rough = convert(source, tmp_path / "rough", "webp", write={"quality": 20})
    assert rough.path("rgb.npy").stat().st_size < fine.path("rgb.npy").stat().st_size / 2
    for name, expected in ("rgb.npy", [0, 1, 2]), ("grey.npy", [0, 0, 0, 1]):
        error = as_pillow_reads(fine.path(name)).astype(int) - arrays[name][..., expected]
        assert np.abs(error).mean() < 3


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
def test_a_files_bytes_do_not_depend_on_the_threads(tmp_path, suffix):
    source = save_arrays(tmp_path / "in", {"a.npy": np.tile(photo(250, 250), (20, 5, 1))})
    one, many = (
        convert(source, tmp_path / count, suffix, options=["--backend=cpu", "--threads", count])
        for count in ("1", "5")
    )
    assert one.path("a.npy").read_bytes() == many.path("a.npy").read_bytes()


def test_png_is_about_as_small_as_with_zlibs_fastest_level(tmp_path):
    written = convert(
        save_arrays(tmp_path / "in", {"a.npy": photo(600, 800)}), tmp_path / "out", "png"
    )
    peer = io.BytesIO()
    Image.fromarray(photo(600, 800)).save(peer, "png", compress_level=1)
    assert written.path("a.npy").stat().st_size < 1.15 * peer.tell()


def test_npy_is_read_as_numpy_reads_it(tmp_path):
    halves = np.arange(65536, dtype="uint16").view("float16").reshape(256, 256)
    arrays = {
        "fortran.npy": np.asfortranarray(noise(7, 70, 3, dtype="int16")),
        "fortran-grey.npy": np.asfortranarray(noise(7, 5)),
        "big-endian.npy": noise(4, 5, 2, dtype="float64").astype(">f8"),
        "half.npy": halves,
        "mask.npy": noise(4, 5) > 99,
        "one-channel.npy": noise(4, 5, 1),
    }
    source = save_arrays(tmp_path / "in", arrays)
    with (source / "version-2.npy").open("wb") as file:
        np.lib.format.write_array(file, noise(4, 5), (2, 0))
    expected = arrays | {
        "half.npy": halves.astype("float32"),
        "mask.npy": arrays["mask.npy"] * np.uint8(255),
        "one-channel.npy": arrays["one-channel.npy"][..., 0],
        "version-2.npy": noise(4, 5),
    }
    read = convert(source, tmp_path / "out")
    for name, array in expected.items():
        assert_same(read.array(name), array, name)


def test_integer_arrays_of_two_or_four_channels_have_alpha_unless_told_otherwise(tmp_path):
    source = save_arrays(tmp_path / "in", images(["uint8", "float32"], [3, 4], SMALL))
    for told, expected in (None, ["uint8-4"]), (True, ["float32-4", "uint8-4"]), (False, []):
        parameters = {} if told is None else {"alpha": told}
        written = convert(source, tmp_path / str(told), "tif", read=parameters)
        with_alpha = []
        for path in sorted(written.out.glob("*.tif")):
            with tifffile.TiffFile(path) as tiff:
                if tifffile.EXTRASAMPLE.UNASSALPHA in tiff.pages[0].extrasamples:
                    with_alpha.append(path.name.rsplit("-", 1)[0])
        assert with_alpha == expected


def test_pnm_is_read_in_each_of_its_spellings(tmp_path):
    cases = {
        "bits.pbm": (b"P1\n# a comment\n3 2\n010\n1 0 1", [[255, 0, 255], [0, 255, 0]]),
        "grey.pgm": (b"P2 3 1 # wide\r\n15\r\n0 7\t15\r\n", [[0, 119, 255]]),
        "deep.pgm": (b"P2 3 1 1023 0 512 1023", [[0, 32800, 65535]]),
        "colour.ppm": (b"P3 1 1 255 1 2 3", [[[1, 2, 3]]]),
        "spaces-as-samples.pgm": (b"P5 2 1 255\n\n ", [[10, 32]]),
        "windows.pgm": (b"P5\r\n2 1\r\n255\r\n\x01\x02", [[1, 2]]),
        "big-endian.pfm": (b"Pf\n1 2\n1.0\n" + struct.pack(">2f", 1.5, -2), [[-2], [1.5]]),
        "alpha.pam": (
            b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 1\nTUPLTYPE BLACKANDWHITE_ALPHA\nENDHDR\n\0\1",
            [[[0, 255]]],
        ),
    }
    (tmp_path / "in").mkdir()
    for name, (content, _) in cases.items():
        (tmp_path / "in" / name).write_bytes(content)
    read = convert(tmp_path / "in", tmp_path / "out")
    assert {name: read.array(name).tolist() for name in cases} == {
        name: expected for name, (_, expected) in cases.items()
    }
    assert attributes(tmp_path / "in/alpha.pam")["alpha"]


def test_tiff_layouts_give_the_same_pixels(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    bands = noise(45, 70, 5, dtype="int16")
    planes = np.moveaxis(bands, 2, 0)
    plain = {"photometric": "minisblack", "planarconfig": "contig"}
    planar = {"photometric": "minisblack", "planarconfig": "separate"}
    tifffile.imwrite(source / "tiles.tif", bands, tile=(16, 32), compression="zlib", **plain)
    tifffile.imwrite(source / "big.tif", bands, bigtiff=True, byteorder=">", **plain)
    tifffile.imwrite(source / "planes.tif", planes, rowsperstrip=7, **planar)
    tifffile.imwrite(source / "tiled-planes.tif", planes, tile=(16, 16), **planar)
    read = convert(source, tmp_path / "out")
    for path in source.iterdir():
        assert_same(read.array(path.name), bands, path.name)


def test_tiff_colour_models_become_grey_or_rgb(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    picture = Image.fromarray(photo(45, 70))
    picture.convert("1").save(source / "fax.tif", compression="group4")
    picture.convert("P").save(source / "palette.tif")
    picture.convert("LA").save(source / "grey-alpha.tif")
    Image.fromarray(noise(9, 9, 4)).convert("RGBA").save(source / "alpha.tif")
    Image.frombytes("CMYK", (9, 9), noise(9, 9, 4).tobytes()).save(source / "inks.tif")
    tifffile.imwrite(source / "negative.tif", noise(9, 9), photometric="miniswhite")
    size = {"width": 70, "height": 45, "dtype": "uint8"}
    with rasterio.open(source / "4-bit.tif", "w", count=1, nbits=4, **size) as file:
        file.write(noise(1, 45, 70) % 16)
    with rasterio.open(
        source / "jpeg.tif", "w", count=3, compress="jpeg", photometric="ycbcr", **size
    ) as file:
        file.write(np.moveaxis(photo(45, 70), 2, 0))
    expected = {path.name: as_pillow_reads(path) for path in source.iterdir()}

    halves = noise(9, 9, dtype="float16")
    tifffile.imwrite(source / "half.tif", halves)
    expected["half.tif"] = halves.astype("float32")
    multiplied = np.array([[[64, 32, 0, 128], [0, 0, 0, 0]]], "uint8")
    tifffile.imwrite(source / "multiplied.tif", multiplied, extrasamples=["assocalpha"])
    expected["multiplied.tif"] = np.array([[[128, 64, 0, 128], [0, 0, 0, 0]]], "uint8")
    picture.convert("YCbCr").save(source / "ycbcr.tif")

    read = convert(source, tmp_path / "out")
    for name, pixels in expected.items():
        assert_same(read.array(name), pixels, name)
    assert np.abs(read.array("ycbcr.tif").astype(int) - photo(45, 70)).max() <= 3


def test_progressive_and_cmyk_jpeg_equal_pillows(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    Image.fromarray(photo(45, 70)).save(source / "progressive.jpg", progressive=True)
    Image.frombytes("CMYK", (40, 30), noise(30, 40, 4).tobytes()).save(source / "inks.jpg")
    read = convert(source, tmp_path / "out")
    for path in source.iterdir():
        assert_same(read.array(path.name), as_pillow_reads(path), path.name)


def test_further_frames_get_a_warning(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    first, second = Image.fromarray(photo(20, 30)), Image.fromarray(noise(20, 30, 3))
    for suffix in "png", "tif", "webp":
        first.save(source / f"a.{suffix}", save_all=True, append_images=[second], lossless=True)
    read = convert(source, tmp_path / "out")
    for path in source.iterdir():
        assert_same(read.array(path.name)[..., :3], photo(20, 30), path.name)
        assert "only the first" in read.warnings(path.name)


def test_files_are_read_by_their_content(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    Image.fromarray(photo(20, 30)).save(source / "a.jpg", "png")
    Image.fromarray(photo(20, 30)).save(source / "B.JPG", "jpeg")
    read = convert(source, tmp_path / "out")
    for path in source.iterdir():
        assert_same(read.array(path.name), as_pillow_reads(path))
    assert read.job("a.jpg")["items"] == 600
    (source / "a.jpg").rename(source / "no extension")
    assert attributes(source / "no extension") == {
        "format": "PNG",
        "width": 30,
        "height": 20,
        "channels": 3,
        "alpha": False,
    }
    onepath("apply", "image.read", "image.write", source / "B.JPG", "-o", tmp_path / "same")
    assert attributes(tmp_path / "same/B.JPG")["format"] == "JPEG"


@pytest.mark.parametrize(
    ("suffix", "array", "words"),
    [
        ("jpg", noise(2, 2, dtype="uint16"), "uint16 samples; put image.convert with dtype=uint8"),
        ("png", noise(2, 2, dtype="float32"), "image.convert with dtype=uint16"),
        ("jpg", noise(2, 2, 4), "cannot hold alpha; put image.convert with channels=3"),
        ("png", noise(2, 2, 5), "cannot hold 5 channels"),
        ("webp", noise(1, 16384), "at most 16383 pixels a side"),
    ],
    ids=["16 bits", "float", "alpha", "bands", "size"],
)
def test_a_format_that_cannot_hold_the_image_is_refused_in_the_plan(tmp_path, suffix, array, words):
    np.save(tmp_path / "a.npy", array)
    pipeline = tmp_path / "pipeline.json"
    pipeline.write_text(
        f'{{"steps": [{{"op": "image.read"}}, {{"op": "image.write", "path": "a.{suffix}"}}]}}'
    )
    done = onepath("plan", pipeline, tmp_path / "a.npy", status=1)
    assert words in done.stdout + done.stderr
