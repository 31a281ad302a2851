// Kernels that treat each element by itself. Like all in this folder, they serve both paths.
#pragma once

#include <onepath/sdk/call.hpp>

#include "numeric/view.hpp"

namespace onepath::array {

using numeric::View;

// Uninitialised and dense.
inline View temporary(const Run& run, onepath_dtype dtype, const Shape& shape) {
  const std::size_t bytes = numeric::size_of_shape(shape) * size_of(dtype);
  return View::dense(run.scratch<std::byte>(bytes), dtype, shape);
}

// Converts as NumPy's astype. The views have one shape and any strides.
void copy(const Run& run, const View& from, const View& to);

inline View dense_copy(const Run& run, const View& from, onepath_dtype dtype) {
  View to = temporary(run, dtype, from.shape);
  copy(run, from, to);
  return to;
}

// The view itself if it is dense and of that type.
inline View as_dense(const Run& run, const View& from, onepath_dtype dtype) {
  return from.is_dense() && from.dtype == dtype ? from : dense_copy(run, from, dtype);
}

// All that follow take dense views.

void fill_with_zeros(const Run& run, const View& view);
void multiply_by(const Run& run, const View& inexact, double factor);
void conjugate(const Run& run, const View& view);

// to = (from - subtracted) * factor / divisor + added, in float64.
struct Rescaling {
  double subtracted = 0;
  double factor = 1;
  double divisor = 1;
  double added = 0;

  bool operator==(const Rescaling&) const = default;
};

// Integers are rounded half to even, and clamped. With `misfit`, it keeps there the index of an
// element that did not fit, and otherwise -1.
void rescale(const Run& run, const View& from, Rescaling rescaling, const View& to,
             std::int64_t* misfit = nullptr);

}  // namespace onepath::array
