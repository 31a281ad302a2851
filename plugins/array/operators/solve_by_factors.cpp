// Solves by LU factors, and refuses a matrix whose condition number, in the 1-norm, is above the
// reciprocal of the type's epsilon.
//
// Estimating that number takes further solves, so a cheaper bound comes first: four normal vectors
// r are solved along with b. For any column c of the inverse, |inverse r| < |c| / 32 has a chance
// of at most 1 in 40, so all four are that small less than once in a million. Only a matrix that
// this bound does not clear gets Hager's estimate.
#include <cmath>

#include "kernels/matrices.hpp"
#include "kernels/random.hpp"
#include "kernels/reductions.hpp"
#include "operators/linear_system.hpp"

namespace onepath::array {
namespace {

constexpr std::int64_t probe_count = 4;
constexpr double probe_margin = 32;

// A lower bound on the norm of each inverse, which is close where that norm is large.
View inverse_norms(const Run& run, const Factors& factors, const View& solved_probe) {
  const View vectors = dense_copy(run, solved_probe, solved_probe.dtype);
  const auto ascend = [&] {
    take_conjugate_signs(run, vectors);
    factors.solve(vectors, true);
    return norms_of(run, HUGE_VAL, vectors, {2});
  };
  keep_peaks(run, vectors, ascend());
  factors.solve(vectors, false);
  return ascend();
}

void require_regular(const Run& run, const LinearSystem& system, const Factors& factors,
                     const View& norms, const View& solved_probes) {
  const double limit = 1 / epsilon_of(system.dtype);
  Condition worst = worst_condition(run, norms, norms_of(run, 1, solved_probes, {2}));
  if (worst.number * probe_margin < limit) return;
  if (std::isfinite(worst.number)) {
    worst =
        worst_condition(run, norms, inverse_norms(run, factors, solved_probes.narrowed(1, 0, 1)));
    if (worst.number <= limit) return;
  }
  const std::string name = matrix_name(system.stack, worst.matrix);
  if (!std::isfinite(worst.norm)) throw Error(name + " holds NaN or infinity");
  throw Error(
      fmt::format("{} is singular: its reciprocal condition number is about {:.2g}, below "
                  "the epsilon of {}; array.lstsq takes any matrix",
                  name, 1 / worst.number, name_of(system.dtype)));
}

// One matrix is factored once, and takes all of b's stack as its columns.
LinearSystem as_factored(LinearSystem system) {
  if (numeric::size_of_shape(stack_shape(system.a.view.shape)) != 1) return system;
  system.width *= static_cast<std::int64_t>(numeric::size_of_shape(system.stack));
  system.stack = stack_shape(system.a.view.shape);
  return system;
}

}  // namespace

void plan_by_factors(const Plan& plan, const LinearSystem& given) {
  const LinearSystem system = as_factored(given);
  const Shape matrices = joined(system.stack, {system.side, system.side});
  const std::size_t size = numeric::size_of_shape(matrices);
  reserve(plan, system.dtype, matrices);
  reserve(plan, system.dtype, joined(system.stack, {system.width + 2 * probe_count, system.side}));
  reserve(plan, ONEPATH_FLOAT64, joined(system.stack, {system.side / 32 + 8, system.side}));
  plan.reserve_scratch(std::size_t{1} << 16);
  const auto side = static_cast<double>(system.side);
  const double operations = operations_factor(system.dtype) * static_cast<double>(size) *
                            (side / 3 + static_cast<double>(system.width + probe_count));
  const auto count = static_cast<double>(numeric::size_of_shape(system.stack));
  estimate_library(plan, Library::solver, operations / 25e9 + count * 5e-6,
                   operations / 10e12 + side * 3e-6);
}

void solve_by_factors(const Run& run, const LinearSystem& given, const View& x) {
  const LinearSystem system = as_factored(given);
  const std::int64_t side = system.side;
  const View matrices = temporary(run, system.dtype, joined(system.stack, {side, side}));
  system.a.copy_to(run, matrices);
  const View stack = as_stack(matrices);
  const View norms = norms_of(run, HUGE_VAL, norms_of(run, 1, stack, {1}), {1});

  const View rows =
      temporary(run, system.dtype, joined(system.stack, {system.width + probe_count, side}));
  const View solutions = rows.narrowed(system.stack.size(), 0, system.width)
                             .reshaped(joined(given.stack, {given.width, side}))
                             ->transposed();
  const View probes = as_stack(rows).narrowed(1, system.width, probe_count);
  const View drawn = probes.is_dense() ? probes : temporary(run, system.dtype, {probe_count, side});
  draw_normal(run, 0, 0, 1, drawn);
  if (!probes.is_dense()) copy(run, drawn.broadcast_to(probes.shape), probes);
  copy(run, system.b.plain(run).broadcast_to(x.shape), solutions);

  const std::unique_ptr<Factors> factors = Factors::of(run, stack);
  factors->solve(as_stack(rows), false);
  copy(run, solutions, x);
  require_regular(run, system, *factors, norms, probes);
}

}  // namespace onepath::array
