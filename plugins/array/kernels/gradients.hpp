// Conjugate gradients, scaled by the diagonal, for a Hermitian positive definite matrix.
#pragma once

#include <functional>

#include "kernels/elements.hpp"

namespace onepath::array {

class ConjugateGradients {
 public:
  using Product = std::function<void(const View& vector, const View& result)>;

  struct Outcome {
    enum class End : std::int32_t { none, converged, not_definite, not_finite };

    End end;
    std::int64_t iterations;
    double residual;  // |b - Ax| / |b|
  };

  // All vectors are dense, and of `dtype`: float64 or complex128. `diagonal` is of float64.
  ConjugateGradients(const Run& run, onepath_dtype dtype, Product product, const View& diagonal);

  // As far as two random vectors tell.
  bool is_hermitian(double tolerance) const;

  Outcome solve(const View& b, const View& x, double tolerance, std::int64_t most_iterations) const;

  static void reserve(const Plan& plan, onepath_dtype dtype, std::size_t rows);

 private:
  Run run_;
  Product product_;
  View vectors_;  // four, as rows
  const double* diagonal_;
  std::byte* state_;
};

}  // namespace onepath::array
