// What became of a run's jobs, in sum.
#pragma once

#include "report/job_figures.hpp"

namespace onepath::core {

struct Totals {
  void count(JobRecord::Status status, const std::string& backend, bool has_fallen_back,
             std::uint64_t its_items) {
    ++jobs;
    if (status != JobRecord::Status::ok)
      return void(++(status == JobRecord::Status::failed ? failed : skipped));
    ++ok;
    ++backends[backend];
    fell_back += has_fallen_back ? 1 : 0;
    items += its_items;
  }

  static void fields(auto& self, auto& visit) {
    visit("jobs", self.jobs, "How many have ended.");
    visit("ok", self.ok, "Those that succeeded.");
    visit("failed", self.failed, "Those that failed.");
    visit("skipped", self.skipped, "Those that were skipped.");
    visit("fell_back", self.fell_back, "Those that succeeded on the CPU after a device failed.");
    visit("items", self.items, "The items of those that succeeded.");
    visit("backends", self.backends, "How many succeeded on each backend.");
    visit("phases_ms", self.phases_ms,
          "Each phase's time. Jobs overlap, so this can exceed wall_ms.");
  }

  std::uint64_t jobs = 0;
  std::uint64_t ok = 0;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t fell_back = 0;
  std::uint64_t items = 0;
  std::map<std::string, std::uint64_t> backends;
  Phases phases_ms;
};

}  // namespace onepath::core
