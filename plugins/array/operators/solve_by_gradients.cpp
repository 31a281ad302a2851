// Solves by conjugate gradients, a column of b at a time, and always in double precision.
#include <cmath>

#include "kernels/random.hpp"
#include "operators/linear_system.hpp"

namespace onepath::array {
namespace {

using Outcome = ConjugateGradients::Outcome;

constexpr const char* advice = R"(; "method": "lu" takes any regular matrix, as a dense one)";

onepath_dtype iteration_type(const LinearSystem& system) {
  return numeric::promoted(system.dtype, ONEPATH_FLOAT64);
}

// Fills `diagonal` too.
ConjugateGradients::Product product_of(const Run& run, const Operand& a, onepath_dtype dtype,
                                       const View& diagonal) {
  if (a.sparse) {
    Sparse matrix = *a.sparse;
    if (matrix.values.size() == 0) throw Error("the matrix is singular: it has no entries");
    matrix.values = as_dense(run, matrix.values, dtype);
    copy_diagonal(run, matrix, diagonal);
    // Rows can be shared among threads, and a real symmetric matrix is its own transpose.
    if (!matrix.is_by_rows && !numeric::holds_complex(a.view.dtype)) matrix = matrix.transposed();
    return product_with(run, matrix, 1);
  }
  const View matrix = as_dense(run, a.view, dtype);
  const std::int64_t side = matrix.shape[0];
  copy(run, {matrix.data(), 0, dtype, {side}, {(side + 1) * matrix.item_size()}}, diagonal);
  return [=](const View& vector, const View& product) {
    const auto column = [&](const View& it) { return View::dense(it.data(), dtype, {1, side, 1}); };
    multiply(run, matrix.with_new_axis(0), column(vector), column(product));
  };
}

void require_convergence(const Outcome& outcome) {
  switch (outcome.end) {
    case Outcome::End::converged: return;
    case Outcome::End::not_finite: throw Error("the system holds NaN or infinity, or overflows");
    case Outcome::End::not_definite:
      throw Error(std::string("the matrix is singular or not positive definite") + advice);
    case Outcome::End::none:
      throw Error(
          fmt::format("the residual is still {:.2g} of b after {} iterations: the matrix is "
                      "singular, or needs a higher 'max_iterations' or 'tolerance'",
                      outcome.residual, outcome.iterations));
  }
}

}  // namespace

void plan_by_gradients(const Plan& plan, const LinearSystem& system) {
  if (!system.stack.empty()) {
    throw Error(fmt::format("conjugate gradients take no stack, as of the shapes {} and {}",
                            system.a.shape_text(), Operand::of(plan, 1).shape_text()));
  }
  const onepath_dtype dtype = iteration_type(system);
  const View& entries = system.a.sparse ? system.a.sparse->values : system.a.view;
  reserve_unless_dense(plan, entries, dtype);
  reserve(plan, dtype, {4, system.side});
  ConjugateGradients::reserve(plan, dtype, system.side);
  // As for a grid in two dimensions.
  const auto side = static_cast<double>(system.side);
  const double iterations = 3 * std::sqrt(side) * static_cast<double>(system.width);
  const double terms = iterations * (static_cast<double>(entries.size()) + 8 * side);
  estimate_library(plan, system.a.sparse ? Library::sparse : Library::blas, terms * 1.5e-9,
                   iterations * 60e-6 + terms * 1e-11);
}

void solve_by_gradients(const Run& run, const LinearSystem& system, const View& x) {
  const onepath_dtype dtype = iteration_type(system);
  const View diagonal = temporary(run, ONEPATH_FLOAT64, {system.side});
  const ConjugateGradients gradients(run, dtype, product_of(run, system.a, dtype, diagonal),
                                     diagonal);
  if (!gradients.is_hermitian(std::sqrt(epsilon_of(numeric::working_type(system.a.view.dtype))))) {
    throw Error(std::string("conjugate gradients need a symmetric matrix") + advice);
  }
  const View b = system.b.plain(run);
  const View column = temporary(run, dtype, {system.side});
  const View solution = temporary(run, dtype, {system.side});
  const auto tolerance = run.param<double>("tolerance");
  const auto most = run.optional_param<std::int64_t>("max_iterations").value_or(10 * system.side);
  // A singular matrix shows only if b is outside its range, as a random one is by about 1 /
  // sqrt(n).
  if (run.param<std::string>("method") == "auto") {
    draw_normal(run, 0, 0, 1, column);
    const double enough = 1e-4 / std::sqrt(static_cast<double>(system.side));
    require_convergence(gradients.solve(column, solution, enough, 10 * system.side));
  }
  std::int64_t iterations = 0;
  double residual = 0;
  for (std::int64_t i = 0; i < system.width; ++i) {
    copy(run, b.at(1, i), column);
    const Outcome outcome = gradients.solve(column, solution, tolerance, most);
    require_convergence(outcome);
    copy(run, solution, x.at(1, i));
    iterations = std::max(iterations, outcome.iterations);
    residual = std::max(residual, outcome.residual);
  }
  // Rounding keeps the true residual somewhat above the recurrence's, but not this far.
  if (!(residual <= std::max(10 * tolerance, 1e-3))) {
    throw Error(
        fmt::format("the matrix is singular, or nearly: the residual is {:.2g} of b", residual));
  }
  if (residual > 100 * tolerance) {
    run.warn(fmt::format("rounding kept the residual at {:.2g} of b", residual));
  }
  run.set_result("iterations", iterations);
  run.set_result("residual", residual);
}

}  // namespace onepath::array
