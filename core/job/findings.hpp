// What the profiler learns from a job's steps, beside their times.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

// After a reader has run: gives what it loaded keys by which another job's load of the same file
// is known to be the same data.
void name_origins(const JobContext& context, const Call& reader);

// After a reader or a writer has run.
void note_host_step(const JobContext& context, const Call& call);

// For a compute step on a device, once no writer is left that could want its results.
void note_unused_downloads(const JobPlan& plan, std::size_t step);

// Counts `work`, such as making or renaming its file, in a writer's time.
void charge_to_writer(const JobContext& context, std::size_t step,
                      const std::function<void()>& work);

}  // namespace onepath::core
