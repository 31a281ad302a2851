#include "frontend/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/units.hpp"

namespace onepath::frontend {

std::string rate(double items, double seconds) {
  const double each_second = seconds > 0 ? items / seconds : 0;
  if (each_second >= 1e6) return fmt::format("{:.1f} M items/s", each_second / 1e6);
  if (each_second >= 1e3) return fmt::format("{:.1f} k items/s", each_second / 1e3);
  return fmt::format("{:.0f} items/s", each_second);
}

void Progress::advance(const void* job, double fraction, std::uint64_t items) {
  Running& running = running_[job];
  running = {std::clamp(fraction, running.fraction, 1.0), static_cast<double>(items)};
}

void Progress::finish(const void* job, std::uint64_t items) {
  running_.erase(job);
  ++finished_;
  items_ += static_cast<double>(items);
}

double Progress::fraction() const {
  auto done = static_cast<double>(finished_);
  for (const auto& entry : running_) done += entry.second.fraction;
  return jobs_ == 0 ? 1 : done / static_cast<double>(jobs_);
}

std::string Progress::outlook(double seconds) const {
  double items = items_;
  for (const auto& entry : running_) items += entry.second.fraction * entry.second.items;
  const double done = fraction();
  if (done <= 0) return "starting";
  const double left = std::ceil(seconds * (1 - done) / done);
  return fmt::format("{}, {} left", rate(items, seconds),
                     left < 60 ? fmt::format("{} s", left) : core::time_in_words(left * 1000));
}

std::string Progress::bar(double seconds) const {
  constexpr int width = 20;
  const std::string filled(static_cast<std::size_t>(fraction() * width), '#');
  return fmt::format("[{:{}}] {:3}%  {}/{}  {}", filled, width, static_cast<int>(fraction() * 100),
                     finished_, jobs_, outlook(seconds));
}

}  // namespace onepath::frontend
