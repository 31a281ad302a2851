// Sparse products by cuSPARSE.
#include <cusparse.h>

#include "cuda/toolkit.hpp"

namespace onepath::array {
namespace {

struct Cusparse {
  explicit Cusparse(const Run& run) {
    cusparseHandle_t made = nullptr;
    ONEPATH_CALL(Library::sparse, cusparseCreate, &made);
    handle.reset(made, ONEPATH_LATE(opened(Library::sparse), cusparseDestroy));
    ONEPATH_CALL(Library::sparse, cusparseSetStream, made, cuda_stream(run));
  }

  Owned<cusparseHandle_t> handle;
};

// A matrix that is stored by columns is described as its transpose, and then transposed back.
class SparseProduct {
 public:
  SparseProduct(const Run& run, const Sparse& a, std::int64_t width)
      : run_(run),
        handle_(run.state<Cusparse>("array.cusparse").handle.get()),
        operation_(a.is_by_rows ? CUSPARSE_OPERATION_NON_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE),
        dtype_(a.values.dtype),
        width_(width) {
    const Sparse stored = a.is_by_rows ? a : a.transposed();
    cusparseConstSpMatDescr_t made = nullptr;
    ONEPATH_CALL(Library::sparse, cusparseCreateConstCsr, &made, stored.rows, stored.columns,
                 a.values.shape[0], a.indptr, a.indices, a.values.data(), CUSPARSE_INDEX_32I,
                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type(dtype_));
    matrix_.reset(made, ONEPATH_LATE(opened(Library::sparse), cusparseDestroySpMat));
  }

  void operator()(const View& b, const View& c) {
    width_ == 1 ? multiply_vector(b, c) : multiply_matrix(b, c);
  }

 private:
  Owned<cusparseDnVecDescr_t> as_vector(const View& view) const {
    static auto* const destroy = ONEPATH_LATE(opened(Library::sparse), cusparseDestroyDnVec);
    cusparseDnVecDescr_t made = nullptr;
    ONEPATH_CALL(Library::sparse, cusparseCreateDnVec, &made, view.shape[0], view.data(),
                 data_type(dtype_));
    return {made, destroy};
  }

  Owned<cusparseDnMatDescr_t> as_matrix(const View& view) const {
    static auto* const destroy = ONEPATH_LATE(opened(Library::sparse), cusparseDestroyDnMat);
    cusparseDnMatDescr_t made = nullptr;
    ONEPATH_CALL(Library::sparse, cusparseCreateDnMat, &made, view.shape[0], width_, width_,
                 view.data(), data_type(dtype_), CUSPARSE_ORDER_ROW);
    return {made, destroy};
  }

  void multiply_vector(const View& b, const View& c) {
    const auto in = as_vector(b);
    const auto out = as_vector(c);
    // The second algorithm gives the same bits each time, and takes no transpose.
    const bool is_by_rows = operation_ == CUSPARSE_OPERATION_NON_TRANSPOSE;
    const auto algorithm = is_by_rows ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_ALG_DEFAULT;
    if (room_ == nullptr) {
      std::size_t bytes = 0;
      ONEPATH_CALL(Library::sparse, cusparseSpMV_bufferSize, handle_, operation_,
                   constant(true, dtype_), matrix_.get(), in.get(), constant(false, dtype_),
                   out.get(), data_type(dtype_), algorithm, &bytes);
      room_ = run_.scratch<std::byte>(bytes + 1);
    }
    ONEPATH_CALL(Library::sparse, cusparseSpMV, handle_, operation_, constant(true, dtype_),
                 matrix_.get(), in.get(), constant(false, dtype_), out.get(), data_type(dtype_),
                 algorithm, room_);
  }

  void multiply_matrix(const View& b, const View& c) {
    const auto in = as_matrix(b);
    const auto out = as_matrix(c);
    constexpr auto as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
    if (room_ == nullptr) {
      std::size_t bytes = 0;
      ONEPATH_CALL(Library::sparse, cusparseSpMM_bufferSize, handle_, operation_, as_it_is,
                   constant(true, dtype_), matrix_.get(), in.get(), constant(false, dtype_),
                   out.get(), data_type(dtype_), CUSPARSE_SPMM_ALG_DEFAULT, &bytes);
      room_ = run_.scratch<std::byte>(bytes + 1);
    }
    ONEPATH_CALL(Library::sparse, cusparseSpMM, handle_, operation_, as_it_is,
                 constant(true, dtype_), matrix_.get(), in.get(), constant(false, dtype_),
                 out.get(), data_type(dtype_), CUSPARSE_SPMM_ALG_DEFAULT, room_);
  }

  Run run_;
  cusparseHandle_t handle_;
  cusparseOperation_t operation_;
  onepath_dtype dtype_;
  std::int64_t width_;
  Owned<cusparseConstSpMatDescr_t> matrix_;
  void* room_ = nullptr;
};

}  // namespace

ConjugateGradients::Product product_with(const Run& run, const Sparse& a, std::int64_t width) {
  return SparseProduct(run, a, width);
}

}  // namespace onepath::array
