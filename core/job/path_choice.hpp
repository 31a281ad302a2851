// Chooses the one backend on which all of a job's compute steps run.
#pragma once

#include "job/estimate.hpp"

namespace onepath::core {

struct Path {
  bool is_device() const { return backend->has_own_memory(); }

  Backend* backend;
  std::string reason;
  std::map<std::string, Estimate> estimates{};  // by backend
  std::optional<Obstacle> obstacle{};
};

// The path that the job takes if the device turns out to be usable and large enough. This starts no
// device. A device's start-up is shared among `jobs_left`, this one included.
Path propose_path(const JobPlan& plan, std::size_t jobs_left);

// Starts the device, and gives `proposed` or else the CPU. A named backend throws instead.
Path confirm_path(const JobPlan& plan, Path proposed);

// For a job that no device takes: throws, with both reasons, if a step has ruled out the CPU.
void require_cpu(const JobPlan& plan, const std::string& why_no_device);

std::size_t host_bytes(const JobPlan& plan, const Path& path);

}  // namespace onepath::core
