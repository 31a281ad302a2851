// Chooses the one backend on which all of a job's compute steps run.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

struct Path {
  Backend* backend;
  int device;
  std::string reason;
};

// The path that the job takes if the device turns out to be usable and large enough. This starts no
// device. A device's start-up is shared among `jobs_left`, this one included.
Path propose_path(const JobPlan& plan, std::size_t jobs_left);

// Starts the device, and gives `proposed` or else the CPU. A named backend throws instead.
Path confirm_path(const JobPlan& plan, Path proposed);

}  // namespace onepath::core
