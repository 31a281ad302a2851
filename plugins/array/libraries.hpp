// What each path does with its own numerical libraries. The views are of a `working_type`, and none
// is empty. A stack has three axes.
#pragma once

#include <memory>

#include "kernels/gradients.hpp"
#include "kernels/sparse.hpp"

namespace onepath::array {

enum class Library { blas, solver, sparse, fft };

// Throws ONEPATH_UNAVAILABLE if it is missing.
void load(Library library);

// How BLAS would address the last two axes.
struct MatrixLayout {
  // Nothing if it cannot.
  static std::optional<MatrixLayout> of(const View& view) {
    const std::size_t down = view.rank() - 2;
    for (const bool is_by_rows : {true, false}) {
      const std::size_t slow = is_by_rows ? down : down + 1;
      const std::size_t fast = is_by_rows ? down + 1 : down;
      const std::int64_t length = view.shape[fast];
      const std::int64_t pitch =
          view.shape[slow] == 1 ? length : view.strides[slow] / view.item_size();
      if ((length == 1 || view.strides[fast] == view.item_size()) && pitch >= length) {
        return MatrixLayout{is_by_rows, pitch};
      }
    }
    return std::nullopt;
  }

  bool is_by_rows;
  std::int64_t pitch;  // in elements
};

// c = a b, for stacks of one size. `a` and `b` have a MatrixLayout, and `c` is dense.
void multiply(const Run& run, const View& a, const View& b, const View& c,
              bool allows_tf32 = false);

// Gives the function c = a b, for dense vectors or dense matrices of `width` columns.
ConjugateGradients::Product product_with(const Run& run, const Sparse& a, std::int64_t width);

// The LU factors of a dense stack, which they overwrite. A singular matrix gives infinite or NaN
// solutions.
class Factors {
 public:
  static std::unique_ptr<Factors> of(const Run& run, const View& stack);

  Factors() = default;
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  virtual ~Factors() = default;

  // Replaces each row b of a dense stack by the x of A x = b, or of A^T x = b.
  virtual void solve(const View& rows, bool is_transposed) const = 0;
};

// The following take column-major matrices, as dense stacks of the shape (stack, columns, rows),
// and overwrite them. They set a status for each matrix, which is 0 for success.

// The upper triangle becomes U, where A = U^H U.
void factor_cholesky(const Run& run, const View& stack, std::int32_t* statuses);

// From the lower triangle. With `gives_vectors`, those become the columns.
void find_eigenvalues(const Run& run, const View& stack, const View& values, bool gives_vectors,
                      std::int32_t* statuses);

// The matrices are at least as tall as wide. U is square or as wide as A, as its shape says.
struct SingularVectors {
  View u;
  View vh;
};
void find_singular_values(const Run& run, const View& stack, const View& values,
                          const SingularVectors* vectors, std::int32_t* statuses);

// Of the last `axes` of a dense array. A real side halves the other's last axis. An inverse to real
// numbers overwrites `from`.
struct Transform {
  std::size_t axes;
  bool is_inverse;
  double factor;
};
void transform(const Run& run, const View& from, Transform how, const View& to);

}  // namespace onepath::array
