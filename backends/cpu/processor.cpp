#include "processor.hpp"

#include <hwy/targets.h>
#include <omp.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "control_groups.hpp"

namespace onepath::cpu {
namespace {

// Under OMP_PROC_BIND, OpenMP has already pinned this thread to one core, and only it still knows
// the affinity that the process was given.
int affinity_threads() { return omp_get_num_procs(); }

// Version 2 has both numbers in one file, version 1 has two. No limit reads as "max" or -1.
int group_threads(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>(std::ceil(quota / period)) : INT_MAX;
}

int quota_threads() {
  int threads = INT_MAX;
  for (const auto& group : control_groups("cpu")) threads = std::min(threads, group_threads(group));
  return threads;
}

}  // namespace

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

int usable_threads() {
  if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
    const long threads = std::strtol(setting, nullptr, 10);
    if (threads > 0) return static_cast<int>(std::min(threads, 4096L));
  }
  return std::max(1, std::min(affinity_threads(), quota_threads()));
}

std::string vector_target() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(targets & -targets);  // better targets have lower bits
}

}  // namespace onepath::cpu
