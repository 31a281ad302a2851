// The options that `run`, `apply` and `plan` share, and the batch that they describe.
#pragma once

#include "batch/batch.hpp"
#include "batch/jobs.hpp"
#include "frontend/arguments.hpp"

namespace onepath::frontend {

void add_machine_options(Arguments& arguments);  // those of `settings_from`
void add_batch_options(Arguments& arguments);
void add_pipeline_options(Arguments& arguments);

core::Overrides overrides_from(const Arguments& arguments);

// The first operand is the pipeline, and all others are inputs.
core::Pipeline pipeline_from(const Arguments& arguments, const core::Registry& registry);
core::BatchRequest request_from(const Arguments& arguments);
core::Settings settings_from(const Arguments& arguments);

}  // namespace onepath::frontend
