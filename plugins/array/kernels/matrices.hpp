// What the factorizations need around their libraries. All views are dense.
#pragma once

#include "kernels/elements.hpp"

namespace onepath::array {

// c (stack, m, n) = a (stack, m, k) times the transpose of b (stack, n, k), which wraps. `a` and
// `b` are of int64, and either stack may be of one.
void multiply_integers(const Run& run, const View& a, const View& b, const View& c);

// Of a stack of square matrices.
void fill_with_identity(const Run& run, const View& stack);
void keep_triangle(const Run& run, const View& stack, bool is_lower);

// An eigenvector or a singular vector is defined up to a factor of magnitude 1. This turns the
// first large element of each row of `rows` (stack, k, m) real and positive. It gives the columns
// of `partners` (stack, n, at most k), if any, the opposite factors.
void settle_signs(const Run& run, const View& rows, const View* partners = nullptr);

// The index of the first that is not 0, or -1. It reads back.
std::int64_t first_nonzero(const Run& run, const std::int32_t* values, std::size_t count);

// Divides row i by values[i], or clears it if that is at most `cutoff` times values[0]. Gives the
// number that were divided, and so reads back.
std::int64_t divide_rows(const Run& run, const View& rows, const View& values, double cutoff);

// The steps of Hager's estimate of an inverse's norm.
void take_conjugate_signs(const Run& run, const View& vectors);
void keep_peaks(const Run& run, const View& vectors, const View& peaks);  // 1 there, else 0

struct Condition {
  double number;  // infinite for NaN
  double norm;
  std::int64_t matrix;
};

// The greatest product of a matrix's norm and one of its row of `inverse_norms`. It reads back.
Condition worst_condition(const Run& run, const View& norms, const View& inverse_norms);

}  // namespace onepath::array
