"""Answers that are worked out by hand, georeferencing, refusals, and whole batches."""

import json

import numpy as np
import pytest
import tifffile
from PIL import Image

from chains import Picture, apply, random_picture, run_chains, step
from programs import EXAMPLES, onepath

WHITE_BESIDE_CLEAR = [[[255, 255, 255, 255], [0, 0, 0, 0]]]


@pytest.mark.parametrize(
    ("pixels", "one", "expected"),
    [
        ([[1, 2], [3, 4]], step("rotate", angle=90), [[2, 4], [1, 3]]),
        ([[0, 255]], step("resize", width=4, height=1), [[0, 64, 191, 255]]),
        (WHITE_BESIDE_CLEAR, step("resize", width=1, height=1), [[[255, 255, 255, 128]]]),
        ([[0, 1, 1, 2, 9]], step("pixelate", size=2), [[0, 0, 2, 2, 9]]),
        ([[0, 1] * 3 + [3, 2] * 3], step("box_blur", size=6, border="edge"), None),
        ([[1, 2]], step("pad", left=1, fill=300), [[255, 1, 2]]),
        ([[[1, 2, 3]]], step("pad", left=1, fill=[7, 8, 9]), [[[7, 8, 9], [1, 2, 3]]]),
        ([[0, 255]], step("colormap"), [[[68, 1, 84], [253, 231, 37]]]),
        ([[7, 7]], step("equalize"), [[7, 7]]),
    ],
)
def test_by_hand(tmp_path, backend, pixels, one, expected):
    pixels = np.atleast_3d(np.array(pixels, "uint8"))
    if expected is None:  # halves go to the even neighbour
        padded = np.pad(pixels.ravel(), (3, 2), "edge")
        expected = [np.rint(np.convolve(padded, np.ones(6), "valid") / 6)]
    found = apply(tmp_path, pixels, one, backend=backend, alpha=pixels.shape[2] == 4)
    assert found.tolist() == np.atleast_3d(expected).tolist()


def test_sixteen_bits_become_the_nearest_eight(tmp_path, backend):
    pixels = np.arange(65536, dtype="uint16").reshape(256, 256)
    found = apply(tmp_path, pixels, step("convert", dtype="uint8"), backend=backend).ravel()
    assert found[[0, 255, 32768, 65280, 65535]].tolist() == [0, 1, 128, 254, 255]
    assert (found == np.rint(pixels.ravel() / 257)).all()


def test_an_expanded_rotation_holds_the_whole_image(tmp_path):
    turned = apply(tmp_path, np.ones((480, 640), "uint8"), step("rotate", angle=30, expand=True))
    assert turned.shape == (736, 794, 1)


def test_a_long_row_keeps_its_precision(tmp_path, backend):
    ramp = np.arange(32768, dtype="float32")[None] % 2
    shift = step("warp_affine", matrix=[1, 0, 0.3, 0, 1, 0], border="wrap")
    assert apply(tmp_path / "a", ramp, shift, backend=backend).ravel() == pytest.approx(
        0.3 + 0.4 * ramp.ravel(), abs=1e-6
    )
    mean = apply(tmp_path / "b", ramp, step("resize", width=1), backend=backend)
    assert mean.item() == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("shape", "one"),
    [
        ((1, 32768), step("resize", width=1)),
        ((32768, 1), step("resize", height=1)),
        ((3, 5), step("box_blur", size=1001)),
    ],
)
def test_long_sums_keep_a_flat_image_flat(tmp_path, backend, shape, one):
    assert set(apply(tmp_path, np.full(shape, 50001, "uint16"), one, backend=backend).flat) == {
        50001
    }


def test_nan_has_the_same_bits_on_every_path(tmp_path, backend):
    pixels = np.array([[np.inf, -np.inf, 0, 0, 0, -np.nan]], "float32")
    blurred = apply(tmp_path, pixels, step("box_blur", size=3), backend=backend)
    assert set(blurred[np.isnan(blurred)].view("uint32")) == {0x7FC00000}


@pytest.mark.parametrize("nodata", [0, 255])
def test_with_alpha_nodata_is_an_ordinary_value(tmp_path, backend, nodata):
    pixels = np.array([[[0, 100, 255, 255], [9, 0, 255, 0]]], "uint8")
    pictures = {"with": Picture(pixels, True, nodata), "without": Picture(pixels, True)}
    chains = [
        [step("colormap")],
        [step("normalize", mean=0.5)],
        [step("sobel", dtype="float32")],
        [step("median")],
    ]
    chains.append([step("flip", id="top"), step("blend", inputs=["source", "top"], mode="over")])
    results = run_chains(tmp_path, pictures, chains, f"--backend={backend}")
    for number in range(len(chains)):
        assert results["with", number].tolist() == results["without", number].tolist()


def test_outputs_that_need_different_parts_are_tiled_one_after_another(tmp_path, backend):
    picture = random_picture(300, 400, 3)
    chains = [[step("flip", direction="both")], [step("crop", x=0, y=0, width=90)], [step("pad")]]
    device = "sim" if backend == "cpu" else backend
    results = run_chains(
        tmp_path, {"a": picture}, chains, f"--backend={device}", "--device-memory=200K"
    )
    for number, expected in enumerate([np.s_[::-1, ::-1], np.s_[:, :90], np.s_[:]]):
        np.testing.assert_array_equal(results["a", number], picture.pixels[expected])


def test_a_channel_is_not_taken_for_alpha_or_the_reverse_in_silence(tmp_path):
    random_picture(4, 6, 4).save(tmp_path / "infrared.tif")
    done = onepath(
        "apply", "image.flip", tmp_path / "infrared.tif", "-o", tmp_path / "a.png", status=1
    )
    assert "would take the last of 4 channels for alpha" in done.stderr
    bands = {
        "photometric": "rgb",
        "extrasamples": ["unassalpha", "unspecified"],
        "planarconfig": "contig",
    }
    tifffile.imwrite(tmp_path / "five.tif", np.zeros((4, 6, 5), "uint8"), **bands)
    done = onepath("apply", "image.flip", tmp_path / "five.tif", "-o", tmp_path / "a.tif")
    assert "an alpha band that is not the last" in done.stderr


def test_info_takes_the_readers_limit(tmp_path):
    random_picture(4, 6, 1).save(tmp_path / "a.tif")
    assert (
        "max_pixels" in onepath("info", tmp_path / "a.tif", "--set=max_pixels=23", status=1).stderr
    )
    assert "uint8" in onepath("info", tmp_path / "a.tif", "--set=max_pixels=24").stdout


@pytest.mark.parametrize(
    "one",
    [
        "rotate:angle=30",
        "rotate:angle=-120,expand=true",
        "resize:width=130,height=41",
        "warp_affine:matrix=[[1.1,0.2,3],[0.1,0.9,-2]]",
        "crop:x=11,y=7,width=50",
        "pad:left=9,top=4",
        "flip:direction=both",
    ],
)
def test_gdal_finds_each_pixel_in_its_place(tmp_path, one):
    """Each pixel holds its own easting and northing."""
    rasterio = pytest.importorskip("rasterio")

    def centres(transform, shape):
        y, x = np.mgrid[: shape[0], : shape[1]] + 0.5
        a, b, c, d, e, f = transform[:6]
        return np.array([a * x + b * y + c - 650000, d * x + e * y + f - 6860000])

    transform = rasterio.Affine(2, 0, 650000, 0, -2, 6860000)
    profile = {"crs": "EPSG:2154", "transform": transform, "nodata": -9999, "dtype": "float32"}
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 90, 60, 2, **profile) as source:
        source.write(centres(transform, (60, 90)))
    onepath("apply", f"image.{one}", tmp_path / "a.tif", "-o", tmp_path / "b.tif")
    with rasterio.open(tmp_path / "b.tif") as result:
        assert (result.crs.to_epsg(), result.nodata) == (2154, -9999)
        errors = np.abs(result.read(masked=True) - centres(result.transform, result.shape))
    assert np.ma.median(errors) < 0.02
    assert errors.max() < 1.5


@pytest.mark.parametrize(
    ("one", "status", "words"),
    [
        ("resize", 2, "give either 'scale'"),
        ("resize:scale=2,width=3", 2, "give either 'scale'"),
        ("resize:scale=1e30", 1, "out of range"),
        ("warp_affine:matrix=[1,2,0,2,4,0]", 2, "no inverse"),
        ("warp_affine:matrix=[[1,0],[0,1],[0,0]]", 2, "2 rows of 3"),
        ("warp_affine:matrix=[1,0,1e12,0,1,0]", 1, "more than 2^30 pixels"),
        ("convolve:kernel=[[1,2],[3]]", 2, "equally long rows"),
        ("convolve:kernel=[]", 2, "list of numbers"),
        ("convolve:kernel=[1,-1],normalize=true", 2, "add up to 0"),
        ("median:size=4", 2, "must be odd"),
        ("crop:x=3,width=4", 1, "past the image's width of 6"),
        ("pad:size=1,fill=[1,2]", 1, "2 values for 3 channels"),
        ("normalize:mean=[1,2]", 1, "2 values, and the image 3 colours"),
        ("normalize:std=0", 2, "must not be 0"),
        ("normalize:range=[2,1]", 2, "two ascending numbers"),
        ("colormap:colors=[red,blue]", 2, "'red' is no colour"),
        ("colormap:channel=3", 1, "below the image's 3"),
    ],
)
def test_refusals_name_their_cause(tmp_path, one, status, words):
    random_picture(4, 6, 3).save(tmp_path / "a.tif")
    done = onepath("apply", f"image.{one}", tmp_path / "a.tif", "-o", tmp_path / "o", status=status)
    assert words in done.stderr


def test_inputs_that_do_not_fit_name_the_remedy(tmp_path):
    pictures = {"doubles": Picture(np.zeros((4, 4, 1))), "bytes": random_picture(4, 6, 1)}
    chain = [step("crop", width=2, id="part"), step("blend", inputs=["source", "part"])]
    jobs = run_chains(tmp_path, pictures, [chain], status=1).jobs
    assert "not float64; put image.convert" in jobs["doubles"]["error"]
    assert "6 x 4 with 1 colour of uint8, and the other 2 x 4" in jobs["bytes"]["error"]


def test_a_step_that_needs_all_pixels_takes_a_large_image_to_the_cpu(tmp_path):
    pictures, chains = {"a": random_picture(300, 400, 3)}, [[step("equalize")]]
    job = run_chains(tmp_path, pictures, chains, "--device-memory=300K", sim="1").jobs["a"]
    assert job["backend"] == "cpu"
    assert "image.equalize needs all of its input at once" in job["reason"]


def test_36_angles_make_one_upload(tmp_path, backend):
    onepath("sample", "image", tmp_path / "a.png", "--size=200")
    device = "sim" if backend == "cpu" else backend
    command = "run", EXAMPLES / "rotate.json", tmp_path / "a.png", "-o", tmp_path / "out"
    onepath(*command, f"--backend={device}", "--report", tmp_path / "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["transfers"]["total_uploads"], len(report["jobs"][0]["outputs"])) == (1, 36)
    with Image.open(tmp_path / "a.png") as first, Image.open(tmp_path / "out/a_180.png") as turned:
        assert (np.asarray(turned) == np.asarray(first)[::-1, ::-1]).all()


def test_small_images_that_go_together_keep_their_own_results(tmp_path, backend):
    """Each has other pixels, and some have another size, or nodata, than the rest."""
    pictures = {}
    for number in range(240):
        pixels = np.roll(random_picture(24, 32 + (number % 60 == 7), 3).pixels, number) // 8
        pictures[f"{number:03}"] = Picture(pixels, nodata=3 if number % 50 == 49 else None)
    chain = [step("rotate", angle=9), step("gaussian_blur", sigma=1), step("equalize")]
    chain += [step("resize", scale=0.7), step("normalize", mean=0.5)]
    alone = run_chains(tmp_path / "cpu", pictures, [chain], "--backend=cpu")
    device = "sim" if backend == "cpu" else backend
    for jobs in (2, 40):
        options = f"--backend={device}", f"--jobs={jobs}"
        together = run_chains(tmp_path / str(jobs), pictures, [chain], *options, sim="latency=1")
        for name in pictures:
            np.testing.assert_array_equal(together[name, 0], alone[name, 0], err_msg=name)
        if backend == "cuda" and jobs == 2:
            assert sum(job.get("replayed", False) for job in together.jobs.values()) > 120
    assert device == "cuda" or together.report["transfers"]["total_uploads"] < 240


@pytest.mark.parametrize(
    ("example", "sizes"),
    [("augment", [(224, 224)] * 8), ("thumbnails", [(256, 192)]), ("pixelate", [(400, 300)] * 2)],
)
def test_the_examples_run(tmp_path, example, sizes):
    onepath("sample", "image", tmp_path / "a.jpg", "--size=400")
    done = onepath("run", EXAMPLES / f"{example}.json", tmp_path / "a.jpg", "-o", tmp_path / "out")
    pictures = [np.asarray(Image.open(path)) for path in done.stdout.split()]
    assert [picture.shape[1::-1] for picture in pictures] == sizes
    assert len({picture.tobytes() for picture in pictures}) == len(sizes)
