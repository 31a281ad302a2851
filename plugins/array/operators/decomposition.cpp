#include "operators/decomposition.hpp"

#include <cmath>

#include "kernels/matrices.hpp"
#include "kernels/reductions.hpp"

namespace onepath::array {

void plan_decomposition(const Plan& plan, const View& matrices, double cost) {
  const onepath_dtype dtype = numeric::working_type(matrices.dtype);
  const std::int64_t rows = matrices.shape[matrices.rank() - 2];
  const std::int64_t columns = matrices.shape.back();
  reserve(plan, dtype, matrices.shape);
  reserve(plan, dtype, {4, rows, columns});
  const auto count = static_cast<double>(numeric::size_of_shape(stack_shape(matrices.shape)));
  const auto side = static_cast<double>(std::min(rows, columns));
  const double operations =
      operations_factor(dtype) * cost * static_cast<double>(matrices.size()) * side;
  // One matrix takes one thread, and on a GPU a launch or more for each of its columns.
  const double idle = std::max(1.0, plan.threads() / std::max(count, 1.0));
  estimate_library(plan, Library::solver, (operations / 25e9 + count * 3e-6) * idle,
                   operations / 2e12 + count * (50e-6 + side * cost * 3e-6));
}

void require_finite(const Run& run, const View& matrices) {
  const View largest =
      norms_of(run, HUGE_VAL, matrices, numeric::order_ending_with({}, matrices.rank()));
  if (!std::isfinite(run.read_back(largest.as<double>()))) {
    throw Error("the matrix holds NaN or infinity");
  }
}

void require_success(const Run& run, const Shape& stack, const char* failure,
                     const std::function<void(std::int32_t*)>& decompose) {
  const std::size_t count = numeric::size_of_shape(stack);
  auto* statuses = run.scratch<std::int32_t>(count);
  decompose(statuses);
  const std::int64_t failed = first_nonzero(run, statuses, count);
  if (failed >= 0) throw Error(matrix_name(stack, failed) + " " + failure);
}

// The libraries take tall column-major matrices. A wide row-major one is such a one's transpose.
SingularShapes::SingularShapes(const View& matrices, bool is_full)
    : dtype(numeric::working_type(matrices.dtype)), real(numeric::part_of(dtype)) {
  const std::size_t rank = matrices.rank();
  const Shape stack = stack_shape(matrices.shape);
  const std::int64_t rows = matrices.shape[rank - 2];
  const std::int64_t columns = matrices.shape[rank - 1];
  const std::int64_t count = std::min(rows, columns);
  values = joined(stack, {count});
  u = joined(stack, {rows, is_full ? rows : count});
  vh = joined(stack, {is_full ? columns : count, columns});
  order = numeric::order_ending_with({rows >= columns ? rank - 2 : rank - 1}, rank);
}

void decompose_singular(const Run& run, const Operand& matrices, const View& values,
                        const SingularVectors* vectors) {
  const View& shaped = matrices.view;
  const bool is_tall = shaped.shape[shaped.rank() - 2] >= shaped.shape.back();
  std::optional<SingularVectors> stored;
  if (vectors != nullptr) {
    stored = is_tall ? SingularVectors{vectors->u.transposed(), vectors->vh.transposed()}
                     : SingularVectors{vectors->vh, vectors->u};
    stored = {as_stack(stored->u), as_stack(stored->vh)};
  }
  if (shaped.size() == 0) {
    if (stored) fill_with_identity(run, stored->u);
    return;
  }
  const Operand by_columns = is_tall ? matrices.transposed() : matrices;
  const View work = temporary(run, numeric::working_type(shaped.dtype), by_columns.view.shape);
  by_columns.copy_to(run, work);
  require_finite(run, work);
  require_success(run, stack_shape(shaped.shape), "has singular values that do not converge",
                  [&](std::int32_t* statuses) {
                    find_singular_values(run, as_stack(work), as_stack(values, 1),
                                         stored ? &*stored : nullptr, statuses);
                  });
  if (stored) settle_signs(run, stored->u, &stored->vh);
}

}  // namespace onepath::array
