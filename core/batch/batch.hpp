// Runs a list of jobs, one after another. A job that fails does not stop the others.
#pragma once

#include "job/job.hpp"

namespace onepath::core {

struct Batch {
  // `settings` must have been resolved. Jobs that an interruption keeps from starting fail.
  std::vector<JobRecord> run(Observer& observer) const;

  const Registry& registry;
  const Pipeline& pipeline;
  Settings settings;
  std::vector<Job> jobs;
};

}  // namespace onepath::core
