// OpenBLAS's routines, on views of one matrix that has a MatrixLayout. Each runs on the calling
// thread alone: callers cut their work into pieces that follow from the shapes, so that a result
// does not depend on the number of threads.
#pragma once

#include "libraries.hpp"

namespace onepath::array::openblas {

// c = a b, or c -= a b.
void multiply(const View& a, const View& b, const View& c, bool subtracts = false);

enum class Triangle { lower, upper };

// b = inverse(a) b.
void solve_triangular(const View& a, Triangle triangle, bool has_unit_diagonal, const View& b);

// The rest take column-major matrices. Pivots count from 1.
void factor_lu(const View& a, std::int32_t* pivots);
void swap_rows(const View& a, const std::int32_t* pivots, std::int64_t first, std::int64_t end,
               bool is_backwards = false);

// These give LAPACK's status. `u` and `vh` are both null, or neither.
int factor_cholesky(const View& a);
int find_eigenvalues(const View& a, void* values, bool gives_vectors);
int find_singular_values(const View& a, void* values, const View* u, const View* vh);

// Calls body(i) for each matrix of a stack. Large ones go in turn, if `can_share` threads within.
void for_each_matrix(const Run& run, std::int64_t count, double operations_each, bool can_share,
                     const std::function<void(std::int64_t)>& body);

}  // namespace onepath::array::openblas
