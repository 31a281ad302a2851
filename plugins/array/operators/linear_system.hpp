// The system a x = b of array.solve, and the two ways to solve it.
#pragma once

#include "operators/stacks.hpp"

namespace onepath::array {

struct LinearSystem {
  // Throws unless the shapes fit.
  explicit LinearSystem(const Call& call);

  Shape result_shape() const;

  Operand a;
  Operand b;  // with an axis for its columns, even if it is a vector
  bool is_of_vector;
  Shape stack;
  std::int64_t side;
  std::int64_t width;
  onepath_dtype dtype;
};

// `x` has the shape (stack..., side, width), and is not empty.
void plan_by_factors(const Plan& plan, const LinearSystem& given);
void solve_by_factors(const Run& run, const LinearSystem& given, const View& x);

void plan_by_gradients(const Plan& plan, const LinearSystem& system);
void solve_by_gradients(const Run& run, const LinearSystem& system, const View& x);

}  // namespace onepath::array
