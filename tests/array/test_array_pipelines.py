"""Chains of array operators, the path that they take, and the examples."""

import numpy as np
import pytest
import scipy.io
import scipy.ndimage
import scipy.sparse
from PIL import Image

from arrays import Sheet, noise
from programs import EXAMPLES, EXECUTABLE, onepath


def add_chain(sheet, side):
    a = sheet.step("array.random", shape=[side, side], seed=1)
    spectrum = sheet.step("array.fft", sheet.step("array.matmul", a, a))
    return sheet.step("array.reduce", sheet.step("expr", spectrum, formula="abs(x)**2"), axis=0)


@pytest.mark.parametrize("device", ["sim", "backend"])
def test_a_chain_makes_no_upload_and_one_download(tmp_path, backend, device):
    drawn = Sheet(tmp_path / "drawn")
    drawn.step("array.write", drawn.step("array.random", shape=[300, 300], seed=1), path="a.npy")
    drawn.run()
    a = np.load(drawn.folder / "out" / "a.npy")
    sheet = Sheet(tmp_path, "sim" if device == "sim" else backend)
    sheet.expect(add_chain(sheet, 300), (abs(np.fft.fft(a @ a)) ** 2).sum(0), 1e-13)
    sheet.run()
    (job,) = sheet.report["jobs"]
    downloads = 0 if sheet.backend == "cpu" else 1
    assert (job["uploads"], job["read_backs"], job["downloads"]) == (0, 0, downloads)
    assert job["download_mb"] == pytest.approx(downloads * 300 * 8 / 2**20, rel=1e-3)


@pytest.mark.skipif(
    not (EXECUTABLE.parents[1] / "lib/onepath/plugins/array.cuda.so").exists(),
    reason="the CUDA half was not built",
)
@pytest.mark.parametrize(
    ("op", "inputs", "library"),
    [("matmul", 2, "cuBLAS"), ("solve", 2, "cuSOLVER"), ("fft", 1, "cuFFT")],
)
def test_a_missing_library_is_the_reason_for_the_cpu(tmp_path, op, inputs, library):
    sheet = Sheet(tmp_path, "auto")
    sheet.environment["ONEPATH_CUDA_LIBRARIES"] = str(tmp_path)
    sheet.step(f"array.{op}", *[sheet.step("array.random", shape=[30_000, 30_000])] * inputs)
    (job,) = sheet.plan("--threads=1")["jobs"]
    assert job["backend"] == "cpu"
    assert f"{library} is not available" in job["reason"]


def run_example(name, folder, backend, *arguments):
    onepath("run", EXAMPLES / f"{name}.json", *arguments, "-o", folder, f"--backend={backend}")


def test_the_product_example(tmp_path, backend):
    np.save(tmp_path / "a.npy", a := noise((9, 4)))
    run_example("matmul", tmp_path, backend, tmp_path / "a.npy")
    np.testing.assert_allclose(np.load(tmp_path / "a_gram.npy"), a.T @ a, atol=1e-13)


def test_the_fft_example_is_a_gaussian_blur(tmp_path, backend):
    pixels = noise((50, 70, 3), "uint8") * 2
    Image.fromarray(pixels).save(tmp_path / "a.png")
    run_example("fft-filter", tmp_path / "out", backend, tmp_path / "a.png")
    expected = scipy.ndimage.gaussian_filter(pixels.astype(float), (4, 4, 0), mode="wrap")
    assert abs(np.asarray(Image.open(tmp_path / "out" / "a.png")) - expected).max() < 0.51


def test_the_sparse_example(tmp_path, backend):
    a = scipy.sparse.diags_array([-1.0, 2.1, -1.0], offsets=[-1, 0, 1], shape=(200, 200))
    scipy.io.mmwrite(tmp_path / "a.mtx", a)
    np.save(tmp_path / "a_b.npy", a @ noise(200))
    run_example("sparse-solve", tmp_path, backend, tmp_path / "a.mtx")
    np.testing.assert_allclose(np.load(tmp_path / "a_x.npy"), noise(200), atol=1e-7)


def test_the_monte_carlo_example(tmp_path, backend):
    run_example("monte-carlo", tmp_path, backend)
    standard_error = np.sqrt(np.pi * (4 - np.pi) / 1e7)
    assert abs(float((tmp_path / "pi.csv").read_text()) - np.pi) < 4 * standard_error
