// The options that `run` and `plan` share, and the batch that they describe.
#pragma once

#include "arguments.hpp"
#include "batch/batch.hpp"
#include "batch/jobs.hpp"

namespace onepath::cli {

void add_batch_options(Arguments& arguments);

// Every operand after the first is an input.
core::BatchRequest request_from(const Arguments& arguments);
core::Settings settings_from(const Arguments& arguments);

}  // namespace onepath::cli
