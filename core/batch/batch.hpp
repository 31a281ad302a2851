// Runs a list of jobs side by side. A job that fails does not stop the others.
#pragma once

#include "job/job_list.hpp"
#include "runtime/runtime.hpp"

namespace onepath::core {

// Throws a UsageError if the pipeline runs the user's code, and the settings do not allow that.
void require_consent(const Pipeline& pipeline, const Settings& settings);

struct Batch {
  // Fills `records` and `timeline`. Jobs that an interruption keeps from starting fail.
  void run(Observer& observer);
  // For a batch of one job in memory. If handing it to other threads would take about as long as
  // the job, this runs it on the calling one. Otherwise it does nothing, and gives false.
  bool run_if_brief(Observer& observer);

  Runtime& runtime;
  const Pipeline& pipeline;
  JobList jobs;
  Timeline timeline = Timeline(pipeline.profile);
  bool keeps_records = true;  // or else only the observer sees them

  std::vector<JobRecord> records{};  // one for each job
};

}  // namespace onepath::core
