// What the profiler records and tells. A pipeline's "profile" holds these, and options override it.
#pragma once

#include <cstdint>
#include <optional>

namespace onepath::core {

inline constexpr double most_link_gbps = 1e6;

struct ProfileSettings {
  bool tracking = true;
  std::uint64_t hot_threshold = 3;
  std::optional<double> link_gbps;  // by default, what the device says
  bool print = false;
  std::uint64_t report_interval = 0;  // in jobs; 0: never
};

}  // namespace onepath::core
