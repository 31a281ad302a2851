// All that the options of `onepath run` ask for, but for the pipeline itself.
#pragma once

#include "batch/jobs.hpp"
#include "frontend/arguments.hpp"
#include "runtime/settings.hpp"

namespace onepath::frontend {

struct Order {
  std::string name;  // of the pipeline, for people
  core::BatchRequest request;
  core::Settings settings;
  std::filesystem::path history{};  // empty for none
  bool quiet = false;
};

void add_run_options(Arguments& arguments);
void add_cluster_options(Arguments& arguments);

// The first operand names the pipeline, and the others are its inputs.
Order order_from(const Arguments& arguments);

// For `onepath apply`: takes the operators off the operands, which leaves `order` its inputs.
core::Pipeline shorthand_from(const Arguments& arguments, const core::Registry& registry,
                              Order& order);

// Throws a UsageError for all that can be refused before any work.
core::JobList jobs_for(const core::Registry& registry, const core::Pipeline& pipeline,
                       const Order& order);

}  // namespace onepath::frontend
