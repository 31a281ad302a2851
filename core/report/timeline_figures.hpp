// What went on when, as a report holds it.
#pragma once

#include "profile/activity.hpp"
#include "report/fields.hpp"

namespace onepath::core {

struct TimelineFigures {
  static TimelineFigures of(const Activity& activity);
  void add_to(Activity& activity, double start_ms = 0) const;

  static void fields(auto& self, auto& visit) {
    visit("bin_ms", self.bin_ms, "The width of a bin. The first starts with the run.");
    visit("read_ms", self.lanes[0], "For each bin, the readers' time in it.");
    visit("upload_ms", self.lanes[1], "The uploads'.");
    visit("compute_ms", self.lanes[2], "The compute steps'.");
    visit("download_ms", self.lanes[3], "The downloads'.");
    visit("write_ms", self.lanes[4], "The writers'.");
    visit("jobs_ms", self.lanes[Activity::jobs_ms], "The time of the jobs in flight.");
    visit("upload_mb", self.lanes[Activity::upload_mb], "What was uploaded in it.");
    visit("download_mb", self.lanes[Activity::download_mb], "What was downloaded in it.");
  }

  double bin_ms = 1;
  std::array<std::vector<double>, Activity::lane_count> lanes;
};

}  // namespace onepath::core
