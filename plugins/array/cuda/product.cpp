// Dense products by cuBLAS. It is column-major, so it is asked for c^T = b^T a^T.
#include "cuda/toolkit.hpp"

namespace onepath::array {
namespace {

struct Cublas {
  explicit Cublas(const Run& run) {
    cublasHandle_t made = nullptr;
    ONEPATH_CALL(Library::blas, cublasCreate, &made);
    handle.reset(made, ONEPATH_LATE(opened(Library::blas), cublasDestroy));
    ONEPATH_CALL(Library::blas, cublasSetStream, made, cuda_stream(run));
  }

  Owned<cublasHandle_t> handle;
};

cublasComputeType_t compute_type(onepath_dtype dtype, bool allows_tf32) {
  if (numeric::part_of(dtype) == ONEPATH_FLOAT64) return CUBLAS_COMPUTE_64F;
  return allows_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

}  // namespace

cublasHandle_t cublas_of(const Run& run) { return run.state<Cublas>("array.cublas").handle.get(); }

void multiply(const Run& run, const View& a, const View& b, const View& c, bool allows_tf32) {
  const MatrixLayout left = MatrixLayout::of(b).value();
  const MatrixLayout right = MatrixLayout::of(a).value();
  const auto operation = [](MatrixLayout it) { return it.is_by_rows ? CUBLAS_OP_N : CUBLAS_OP_T; };
  const auto step = [](const View& stack) { return stack.strides[0] / stack.item_size(); };
  const cudaDataType type = data_type(c.dtype);
  const void* one = constant(true, c.dtype);
  const void* zero = constant(false, c.dtype);
  const std::int64_t columns = c.shape[2];
  if (c.shape[0] == 1) {
    ONEPATH_CALL(Library::blas, cublasGemmEx_64, cublas_of(run), operation(left), operation(right),
                 columns, c.shape[1], a.shape[2], one, b.data(), type, left.pitch, a.data(), type,
                 right.pitch, zero, c.data(), type, columns, compute_type(c.dtype, allows_tf32),
                 CUBLAS_GEMM_DEFAULT);
    return;
  }
  ONEPATH_CALL(Library::blas, cublasGemmStridedBatchedEx_64, cublas_of(run), operation(left),
               operation(right), columns, c.shape[1], a.shape[2], one, b.data(), type, left.pitch,
               step(b), a.data(), type, right.pitch, step(a), zero, c.data(), type, columns,
               step(c), c.shape[0], compute_type(c.dtype, allows_tf32), CUBLAS_GEMM_DEFAULT);
}

}  // namespace onepath::array
