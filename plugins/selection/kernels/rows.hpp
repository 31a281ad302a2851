// The last part of each step that drops points, and the simplest such step.
#pragma once

#include <onepath/sdk/point_rows.hpp>

namespace onepath::selection {

// Plans the output, and scratch memory for one mark for each point.
inline void plan_marks(const Plan& plan) {
  points::plan_rows(plan, plan.input());
  plan.reserve_scratch(points::count(plan.input()));
}

// Fills the output with the input's points whose mark is set.
void keep_marked(const Run& run, const bool* marks);

struct Decimation {
  double step;
  std::uint64_t offset;
  std::uint64_t limit;
};

inline std::size_t decimation_scratch_bytes(std::size_t count) {
  return fold_scratch_bytes<std::uint32_t>(count);
}

const bool* mark_decimated(const Run& run, Decimation decimation);

}  // namespace onepath::selection
