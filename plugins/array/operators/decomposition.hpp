// What the operators that decompose matrices share.
#pragma once

#include "operators/stacks.hpp"

namespace onepath::array {

// Reserves a copy and the library's workspace, and estimates the time. For matrices of m x n with
// m >= n, the work is `cost` m n^2 multiplications.
void plan_decomposition(const Plan& plan, const View& matrices, double cost);

// The libraries give no answer for NaN or infinity, or none in any time. The stack is dense.
void require_finite(const Run& run, const View& matrices);

// Calls decompose(statuses), and throws "<the matrix> <failure>" unless all are 0.
void require_success(const Run& run, const Shape& stack, const char* failure,
                     const std::function<void(std::int32_t*)>& decompose);

struct SingularShapes {
  SingularShapes(const View& matrices, bool is_full);

  onepath_dtype dtype;
  onepath_dtype real;
  Shape values;
  Shape u;
  Shape vh;
  Axes order;  // u and vh must be dense when permuted by it
};

// The views are as SingularShapes says.
void decompose_singular(const Run& run, const Operand& matrices, const View& values,
                        const SingularVectors* vectors);

}  // namespace onepath::array
