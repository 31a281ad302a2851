#include "profile/activity.hpp"

#include <algorithm>
#include <cmath>

namespace onepath::core {

void Activity::add(Lane lane, double start_ms, double end_ms, double amount) {
  lanes_.resize(lane_count);
  start_ms = std::max(start_ms, 0.0);
  end_ms = std::max(end_ms, start_ms);
  while (start_ms >= bin_ms_ * most_bins || end_ms > bin_ms_ * most_bins) widen();
  const double start = start_ms / bin_ms_;
  const double end = end_ms / bin_ms_;
  const auto first = static_cast<std::size_t>(start);
  const auto past = std::max(static_cast<std::size_t>(std::ceil(end)), first + 1);
  used_ = std::max(used_, past);
  for (std::size_t bin = first; bin < past; ++bin) {
    const auto edge = static_cast<double>(bin);
    const double inside = std::min(end, edge + 1) - std::max(start, edge);
    lanes_[lane][bin] += end > start ? amount * inside / (end - start) : amount;
  }
}

void Activity::widen() {
  for (auto& bins : lanes_) {
    for (std::size_t bin = 0; bin < most_bins; ++bin) {
      bins[bin] = bin < most_bins / 2 ? bins[2 * bin] + bins[2 * bin + 1] : 0;
    }
  }
  bin_ms_ *= 2;
  used_ = (used_ + 1) / 2;
}

std::vector<double> Activity::bins(Lane lane) const {
  if (lanes_.empty()) return {};
  return {lanes_[lane].begin(), lanes_[lane].begin() + used_};
}

}  // namespace onepath::core
