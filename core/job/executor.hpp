// Runs jobs: plan, choose the path, read, upload, compute, download, write.
#pragma once

#include "job/job.hpp"

namespace onepath::core {

// Fills in the thread count. Throws BackendUnavailable if a named backend cannot be used.
Settings resolve_settings(const Registry& registry, Settings settings);

// A failure is told in the record, and leaves no output. `jobs_left` includes this one.
JobRecord run_job(const JobContext& context, std::size_t jobs_left = 1);

}  // namespace onepath::core
