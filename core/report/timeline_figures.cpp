#include "report/timeline_figures.hpp"

#include <cmath>

namespace onepath::core {

TimelineFigures TimelineFigures::of(const Activity& activity) {
  TimelineFigures figures{activity.bin_ms()};
  for (std::size_t lane = 0; lane < figures.lanes.size(); ++lane) {
    figures.lanes[lane] = activity.bins(static_cast<Activity::Lane>(lane));
  }
  return figures;
}

// The width was rounded when it was stored, and bins nest only at their true one.
void TimelineFigures::add_to(Activity& activity, double start_ms) const {
  const double width = std::exp2(std::round(std::log2(bin_ms)));
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    double start = start_ms;
    for (const double amount : lanes[lane]) {
      activity.add(static_cast<Activity::Lane>(lane), start, start + width, amount);
      start += width;
    }
  }
}

}  // namespace onepath::core
