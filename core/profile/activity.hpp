// What went on when, in a fixed number of bins that widen as the run goes on.
#pragma once

#include <array>
#include <vector>

#include "profile/phase.hpp"

namespace onepath::core {

class Activity {
 public:
  static constexpr std::size_t most_bins = 256;

  // The first five are the phases' times, in their order.
  enum Lane : std::uint8_t { jobs_ms = all_phases.size(), upload_mb, download_mb, lane_count };
  static constexpr Lane lane_of(Phase phase) { return static_cast<Lane>(phase); }

  // Spreads `amount` evenly from `start_ms` to `end_ms`, which count from the run's start.
  void add(Lane lane, double start_ms, double end_ms, double amount);

  double bin_ms() const { return bin_ms_; }
  std::vector<double> bins(Lane lane) const;  // all lanes have as many

 private:
  void widen();

  double bin_ms_ = 1.0 / 64;  // always a power of two, so that the bins of two runs nest
  std::size_t used_ = 0;
  std::vector<std::array<double, most_bins>> lanes_;  // none until something is added
};

}  // namespace onepath::core
