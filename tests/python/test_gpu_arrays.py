"""CuPy's and PyTorch's arrays."""

import numpy as np
import pytest

from package import gpu_library, onepath

# It keeps its stream busy for a quarter of a second.
SLOW_FILL = """extern "C" __global__ void fill(float* out, int count, float value) {
  const long long start = clock64();
  while (clock64() - start < 400000000) {}
  for (int i = 0; i < count; ++i) out[i] = value;
}"""
SLOW_COPY = """extern "C" __global__ void copy(float* to, const float* from, int count) {
  const long long start = clock64();
  while (clock64() - start < 400000000) {}
  for (int i = 0; i < count; ++i) to[i] = from[i];
}"""


class Library:
    def __init__(self, name):
        self.module = gpu_library(name)
        self.is_torch = name == "torch"

    def up(self, array):
        if self.is_torch:
            return self.module.tensor(np.array(array), device="cuda")
        return self.module.asarray(array)

    def down(self, array):
        """It fails for an array that is not this library's, or not on the GPU."""
        if self.is_torch:
            assert array.is_cuda
            return array.cpu().numpy()
        return array.get()

    def address(self, array):
        return array.data_ptr() if self.is_torch else array.data.ptr


@pytest.fixture(params=["cupy", "torch"])
def cuda(request):
    return Library(request.param)


def test_a_cloud_goes_in_and_out_with_no_transfer(cuda, xyz):
    given = cuda.up(xyz)
    with onepath.TransferTracker() as tracker:
        found = onepath.points.features(given, k=20)
        kept = onepath.points.filter(found, "z > 100")
    figures = tracker.statistics()
    assert (figures["total_uploads"], figures["total_downloads"]) == (0, 0)
    assert onepath.last_report()["jobs"][0]["backend"] == "cuda"
    assert cuda.address(found["x"]) == cuda.address(given)
    with onepath.options(backend="cpu"):
        expected = onepath.points.features(xyz, k=20)
    np.testing.assert_allclose(cuda.down(found["normal_z"]), expected["normal_z"], atol=1e-6)
    np.testing.assert_array_equal(cuda.down(kept["y"]), xyz[xyz[:, 2] > 100, 1])


def test_views_images_empties_and_mixed_inputs(cuda):
    matrix = np.random.default_rng(0).random((40, 30))
    given = cuda.up(matrix)
    np.testing.assert_array_equal(cuda.down(onepath.array.sort(given.T[1:])), np.sort(matrix.T[1:]))
    np.testing.assert_array_equal(cuda.down(onepath.array.slice(given, "::-1")), matrix[::-1])
    np.testing.assert_allclose(cuda.down(onepath.array.matmul(matrix, given.T)), matrix @ matrix.T)
    assert cuda.down(onepath.array.sort(given[:0])).shape == (0, 30)

    photo = np.random.default_rng(0).integers(0, 256, (64, 47, 3), np.uint8)
    for part in (np.s_[1:], np.s_[:, 3:], np.s_[..., 1]):
        for function, argument in ((onepath.image.rotate, 20), (onepath.image.gaussian_blur, 1.5)):
            found = cuda.down(function(cuda.up(photo)[part], argument))
            np.testing.assert_array_equal(found, function(photo[part], argument))


def test_a_writer_downloads_and_the_cpu_is_refused(cuda, tmp_path):
    onepath.array.write(cuda.up(np.arange(5)), path=tmp_path / "a.npy")
    assert np.load(tmp_path / "a.npy").tolist() == [0, 1, 2, 3, 4]
    with onepath.options(backend="cpu"), pytest.raises(onepath.UsageError, match="lie on cuda"):
        onepath.array.sort(cuda.up(np.arange(5)))


def test_a_call_waits_for_the_cuda_stream_that_fills_its_input():
    cupy, torch = gpu_library("cupy"), gpu_library("torch")
    fill = cupy.RawKernel(SLOW_FILL, "fill")
    onepath.array.cumsum(cupy.zeros(100, "f4"))  # starting up would hide a missing wait
    with cupy.cuda.Stream(non_blocking=True):
        given = cupy.zeros(100, "f4")
        fill((1,), (1,), (given, np.int32(100), np.float32(1)))
        assert onepath.array.cumsum(given).get()[-1] == 100

    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream), cupy.cuda.ExternalStream(stream.cuda_stream):
        given = torch.zeros(100, device="cuda")
        fill((1,), (1,), (given.data_ptr(), np.int32(100), np.float32(2)))
        assert onepath.array.cumsum(given)[-1].item() == 200


@pytest.mark.parametrize("size", [100, 20_000_000])
def test_a_result_that_is_let_go_outlasts_the_cuda_kernels_that_read_it(size):
    cupy = gpu_library("cupy")
    copy = cupy.RawKernel(SLOW_COPY, "copy")
    ones, twos, seen = (cupy.full(size, value, "f4") for value in (1, 2, 0))
    result = onepath.array.cumsum(ones)
    reading, other = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
    with reading:
        copy((1,), (1,), (seen, result, np.int32(3)))
    del result
    with other:
        onepath.array.cumsum(twos)
    reading.synchronize()
    assert seen[:3].get().tolist() == [1, 2, 3]


def test_cuda_sparse_matrices_stay_on_the_gpu():
    cupy, sparse = gpu_library("cupy"), gpu_library("cupyx.scipy.sparse")
    dense = cupy.asarray(np.triu(np.arange(16.0).reshape(4, 4)))
    assert (onepath.array.matmul(sparse.csr_matrix(dense), dense) == dense @ dense).all()


def test_a_tensor_of_the_cpu_comes_back_as_one_even_from_cuda():
    torch = gpu_library("torch")
    given = torch.arange(6.0).reshape(2, 3)
    assert onepath.array.transpose(given).data_ptr() == given.data_ptr()
    with onepath.options(backend="cuda"):
        assert torch.equal(onepath.array.cumsum(given, axis=0), given.cumsum(0))
    with pytest.raises(onepath.UsageError, match="does not have"):
        onepath.array.sort(given.bfloat16())


def test_any_object_that_speaks_dlpack_is_taken():
    class Foreign:
        array = np.array([3.0, 1.0])
        __dlpack_device__ = array.__dlpack_device__

        def __dlpack__(self, stream=None):
            return self.array.__dlpack__(stream=stream)

    assert onepath.array.sort(Foreign()).tolist() == [1, 3]
