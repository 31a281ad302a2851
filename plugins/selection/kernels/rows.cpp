#include "kernels/rows.hpp"

#include <onepath/sdk/point_columns.hpp>

#include "kernels/grid.hpp"

namespace onepath::selection {
namespace {

// Whether `rank` is the whole number nearest to some multiple of `step`, which is at least 1.
ONEPATH_INLINE bool is_on_step(std::uint64_t rank, double step) {
  const auto multiple = static_cast<double>(floor_of(static_cast<double>(rank) / step + 0.5));
  return static_cast<std::uint64_t>(floor_of(multiple * step + 0.5)) == rank;
}

}  // namespace

void keep_marked(const Run& run, const bool* marks) {
  points::keep_rows(run, run.input(), [=] ONEPATH_SHARED(std::size_t row) { return marks[row]; });
}

// Own and borrowed points are numbered apart, so that a buffer does not change which own ones stay.
const bool* mark_decimated(const Run& run, Decimation decimation) {
  const std::size_t count = points::count(run.input());
  const points::Ownership ownership(run.input());
  bool* marks = run.scratch<bool>(count);
  scan(
      run, count, std::uint32_t{0},
      [=] ONEPATH_SHARED(std::size_t row) { return ownership.is_own(row) ? 1U : 0U; },
      [] ONEPATH_SHARED(std::uint32_t a, std::uint32_t b) { return a + b; },
      [=] ONEPATH_SHARED(std::size_t row, std::uint32_t own_before) {
        marks[row] = ownership.is_own(row)
                         ? own_before >= decimation.offset && own_before < decimation.limit &&
                               is_on_step(own_before - decimation.offset, decimation.step)
                         : is_on_step(row - own_before, decimation.step);
      });
  return marks;
}

}  // namespace onepath::selection
