// The JSON report of a run, and its schema, which defines each figure.
#pragma once

#include "batch/batch.hpp"

namespace onepath::core {

inline constexpr int report_version = 1;

Json make_report(const Batch& batch, const std::vector<JobRecord>& records, double wall_ms);
Json report_schema();

// To three decimals.
double to_mb(std::size_t bytes);

}  // namespace onepath::core
