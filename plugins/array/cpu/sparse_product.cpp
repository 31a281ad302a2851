// Sparse products on the CPU.
#include <Eigen/SparseCore>
#include <complex>
#include <onepath/sdk/for_each.hpp>

#include "libraries.hpp"

namespace onepath::array {
namespace {

template <class T, int order>
using SparseMap = Eigen::Map<const Eigen::SparseMatrix<T, order, std::int32_t>>;

template <class T>
using Rows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
using Column = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class T, class Dense>
void multiply_by_rows(const Run& run, const Sparse& a, const T* b, T* c, std::int64_t width) {
  const auto entries = static_cast<std::int64_t>(a.values.size());
  const std::int64_t share = 1 + (1 << 15) / ((1 + entries / a.rows) * width);
  run.parallel_for(blocks_of(a.rows, share), [&](std::size_t number) {
    const std::int64_t first = static_cast<std::int64_t>(number) * share;
    const std::int64_t rows = std::min(share, a.rows - first);
    const SparseMap<T, Eigen::RowMajor> band(rows, a.columns, entries, a.indptr + first, a.indices,
                                             a.values.as<T>());
    Eigen::Map<Dense>(c + first * width, rows, width).noalias() =
        band * Eigen::Map<const Dense>(b, a.columns, width);
  });
}

// Each column adds to rows all over the result, so this takes one thread.
template <class T, class Dense>
void multiply_as(const Run& run, const Sparse& a, const T* b, T* c, std::int64_t width) {
  if (a.is_by_rows) return multiply_by_rows<T, Dense>(run, a, b, c, width);
  const SparseMap<T, Eigen::ColMajor> whole(a.rows, a.columns, a.values.shape[0], a.indptr,
                                            a.indices, a.values.as<T>());
  Eigen::Map<Dense>(c, a.rows, width).noalias() =
      whole * Eigen::Map<const Dense>(b, a.columns, width);
}

}  // namespace

ConjugateGradients::Product product_with(const Run& run, const Sparse& a, std::int64_t width) {
  return [=](const View& b, const View& c) {
    numeric::with_working_type(c.dtype, [&]<class Own>(Own) {
      using T = std::conditional_t<numeric::is_complex<Own>, std::complex<numeric::Part<Own>>, Own>;
      width == 1 ? multiply_as<T, Column<T>>(run, a, b.as<T>(), c.as<T>(), width)
                 : multiply_as<T, Rows<T>>(run, a, b.as<T>(), c.as<T>(), width);
    });
  };
}

}  // namespace onepath::array
