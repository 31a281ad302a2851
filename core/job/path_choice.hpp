// Chooses the one backend on which all of a job's compute steps run.
#pragma once

#include "job/job_plan.hpp"

namespace onepath::core {

// What a path adds to reading and writing, in seconds.
struct Estimate {
  double total() const { return startup + transfers + cutting + compute; }

  double startup = 0;  // this job's share of what reading does not hide, and of the process's end
  double transfers = 0;
  double cutting = 0;
  double compute = 0;
};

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

// Whether it would take the CPU, and one thread would be done before another had woken.
bool is_brief(const JobPlan& plan);

std::size_t host_bytes(const JobPlan& plan, const Path& path);

// Each step's estimated time on that path, never 0.
std::vector<double> step_weights(const JobPlan& plan, const Path& path);

}  // namespace onepath::core
