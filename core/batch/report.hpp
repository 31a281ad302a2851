// The JSON report of a run, and its schema, which defines each figure.
#pragma once

#include <ostream>

#include "batch/batch.hpp"

namespace onepath::core {

inline constexpr int report_version = 1;

// Job by job, so that a long run's report is never in memory whole.
void write_report(std::ostream& out, const Batch& batch, double wall_ms);
Json report_schema();

// To three decimals.
double to_mb(std::size_t bytes);

}  // namespace onepath::core
