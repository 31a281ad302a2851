"""A bad file fails alone, with its cause."""

import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from image_files import convert, noise, photo, png_chunk
from programs import onepath


def encoded(kind, **options):
    file = io.BytesIO()
    if kind == "npy":
        np.save(file, photo(96, 128))
    elif kind == "tiles":
        tifffile.imwrite(file, photo(96, 128), tile=(32, 32), compression="zlib")
    else:
        Image.fromarray(photo(96, 128)).save(file, kind, **options)
    return file.getvalue()


GOOD = {
    "a.jpg": encoded("jpeg"),
    "progressive.jpg": encoded("jpeg", progressive=True),
    "a.png": encoded("png"),
    "a.tif": encoded("tiff"),
    "lzw.tif": encoded("tiff", compression="tiff_lzw"),
    "tiles.tif": encoded("tiles"),
    "a.webp": encoded("webp"),
    "lossless.webp": encoded("webp", lossless=True),
    "a.ppm": encoded("ppm"),
    "a.npy": encoded("npy"),
}


def read_all(folder, files, **parameters):
    (folder / "in").mkdir(parents=True)
    for name, content in files.items():
        (folder / "in" / name).write_bytes(content)
    return convert(folder / "in", folder / "out", read=parameters)


def npy_header(shape, description="|u1"):
    file = io.BytesIO()
    header = {"descr": description, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


def overwritten(content, at, new):
    return content[:at] + new + content[at + len(new) :]


def test_an_empty_file_between_good_ones_gives_two_outputs_and_one_error(tmp_path):
    for name, content in ("1.png", GOOD["a.png"]), ("2.png", b""), ("3.png", GOOD["a.png"]):
        (tmp_path / name).write_bytes(content)
    done = onepath("apply", "image.read", "image.write", tmp_path, "-o", tmp_path / "out", status=1)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["1.png", "3.png"]
    assert done.stderr.count("the file is empty") == 1


def test_a_file_cut_anywhere_is_called_truncated(tmp_path):
    cut = {
        f"{length}-{name}": content[:length]
        for name, content in GOOD.items()
        for length in (13, 40, 100, len(content) // 2, len(content) * 9 // 10, len(content) - 3)
    }
    read = read_all(tmp_path, cut | GOOD)
    assert {name: read.error(name) for name in cut if "truncated" not in read.error(name)} == {}
    assert all(read.array(name).shape == (96, 128, 3) for name in GOOD)


def test_damage_is_named(tmp_path):
    pickled, records = io.BytesIO(), io.BytesIO()
    np.save(pickled, np.array([[None]]), allow_pickle=True)
    np.save(records, np.zeros((2, 2), "u1,f4"))
    jpeg = GOOD["a.jpg"]
    cases = {
        "text.jpg": (b"<html>Not found</html>", "not a JPEG, PNG, TIFF, WebP, PNM or .npy file"),
        "hole.jpg": (jpeg[:1000] + jpeg[1500:], "Corrupt JPEG data"),
        "checksum.png": (overwritten(GOOD["a.png"], 29, b"\0\0"), "CRC error"),
        "stream.png": (overwritten(GOOD["a.png"], 900, bytes(50)), "damaged PNG"),
        "stream.tif": (overwritten(GOOD["tiles.tif"], 2000, bytes(50)), "damaged TIFF"),
        "stream.webp": (overwritten(GOOD["a.webp"], 20, b"\xff" * 9), "damaged WebP"),
        "word.pgm": (b"P2 2 1 255 7 seven", "the sample before byte 18"),
        "bright.pgm": (b"P2 2 1 15 7 16", "from 0 to 15"),
        "short.pgm": (b"P2 3 1 255 100 100", "truncated"),
        "negative.pgm": (b"P5 -2 1 255 ab", "the width"),
        "dark.pgm": (b"P5 1 1 0 a", "the maximum value is 0"),
        "no-pixels.pgm": (b"P5 0 1 255 ", "0 x 1 x 1 is out of range"),
        "pickled.npy": (pickled.getvalue(), "pickled"),
        "records.npy": (records.getvalue(), "records"),
        "overflow.npy": (npy_header((2**40, 2**40)), "overflows"),
        "line.npy": (npy_header((3,)) + b"abc", "1 axes"),
        "complex.npy": (npy_header((1, 1), "<c8") + bytes(8), "complex"),
    }
    read = read_all(tmp_path, {name: content for name, (content, _) in cases.items()})
    for name, (_, cause) in cases.items():
        assert cause in read.error(name)


def test_random_damage_never_stops_the_batch(tmp_path):
    random = np.random.default_rng(1)
    files = {}
    for name, content in GOOD.items():
        for number in range(40):
            damaged = np.frombuffer(content, "uint8").copy()
            damaged[random.integers(-200, 200, 3)] = random.integers(0, 256, 3)  # the headers
            files[f"{number}-{name}"] = damaged.tobytes()
    read = read_all(tmp_path, files, max_pixels=10**6)
    assert all(job["status"] == "ok" or job["error"] for job in read.report["jobs"])
    assert len(read.report["jobs"]) == len(files)


def test_a_header_over_the_limit_is_refused(tmp_path):
    jpeg, png, tiff = GOOD["a.jpg"], GOOD["a.png"], io.BytesIO(GOOD["a.tif"])
    with tifffile.TiffFile(tiff) as file:
        for tag in "ImageWidth", "ImageLength", "RowsPerStrip":
            file.pages[0].tags[tag].overwrite(60000)
    png_header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 60000, 60000, 8, 2, 0, 0, 0))
    files = {
        "a.jpg": overwritten(jpeg, jpeg.index(b"\xff\xc0") + 5, struct.pack(">HH", 60000, 60000)),
        "a.png": overwritten(png, 8, png_header),
        "a.tif": tiff.getvalue(),
        "a.ppm": b"P6 60000 60000 255 ",
        "a.npy": npy_header((60000, 60000)),
        "channels.npy": npy_header((600, 600, 40000)),
    }
    read = read_all(tmp_path, files)
    for name in files:
        assert "limit of 1073741824 pixels; max_pixels=3600000000 allows it" in read.error(name)


@pytest.mark.parametrize(("limit", "status"), [(96 * 128, "ok"), (96 * 128 - 1, "failed")])
def test_the_limit_is_adjustable(tmp_path, limit, status):
    read = read_all(tmp_path, GOOD, max_pixels=limit)
    assert {job["status"] for job in read.report["jobs"]} == {status}


def test_a_grey_pixel_does_not_fit_pbm(tmp_path):
    np.save(tmp_path / "a.npy", noise(4, 4))
    assert "image.threshold" in convert(tmp_path / "a.npy", tmp_path / "out", "pbm").error("a.npy")
