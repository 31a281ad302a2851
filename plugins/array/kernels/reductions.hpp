// Totals along some axes, which ascend. Floats are summed in float64. `to` is dense.
#pragma once

#include "kernels/lines.hpp"

namespace onepath::array {

enum class Reduction {
  sum,
  prod,
  mean,
  var,
  std,
  min,
  max,
  argmin,
  argmax,
  any,
  all,
  count_nonzero
};

// `ddof` is taken from the count that a variance is divided by.
void reduce_axes(const Run& run, Reduction reduction, const View& from, const Axes& axes,
                 const View& to, double ddof = 0);

// The vector norm of order p, as NumPy defines it. Nothing overflows unless the result does.
void vector_norm(const Run& run, double p, const View& from, const Axes& axes, const View& to);

// Those norms, as a new array of float64 without the axes.
View norms_of(const Run& run, double p, const View& from, const Axes& axes);

// With `keeps_axes`, each has the size 1.
Shape reduced_shape(const Shape& shape, const Axes& axes, bool keeps_axes = false);

// For a plan: the scratch memory of any of them, at most.
void reserve_reduction(const Plan& plan, const View& from, const Axes& axes);

}  // namespace onepath::array
