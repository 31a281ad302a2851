// Sums over jobs, in memory that does not grow with their number: those that a summary shows, and
// those that the bottleneck and the recommendations are judged by.
#pragma once

#include <cmath>
#include <deque>
#include <set>

#include "report/summary.hpp"

namespace onepath::core {

struct StepTally : StepTotals {
  double waiting_ms = 0;

  std::string lighter_extension;
  double lighter_saving_ms = 0;

  // Of a file that an earlier job had read.
  std::uint64_t rereads = 0;
  double reread_ms = 0;
  std::string reread_file;  // the first

  std::set<std::string> unused_buffers;
  double unused_mb = 0;
};

// Some jobs, and the time that they lost.
struct Loss {
  void add(double lost_ms) {
    ++jobs;
    ms += lost_ms;
  }

  std::uint64_t jobs = 0;
  double ms = 0;
};

struct Tally {
  void add(const JobFigures& job);
  // Fills all of `summary` that follows from the jobs, but for the recommendations.
  void sum_up(Summary& summary) const;

  Totals totals;
  // By index, phase, op and id: a companion has the index of its reader or writer.
  std::map<std::tuple<std::uint64_t, Phase, std::string, std::string>, StepTally> steps;
  std::vector<JobInBrief> slowest_jobs;
  std::vector<JobInBrief> failures;

  double jobs_ms = 0;
  double first_start_ms = HUGE_VAL;
  double last_end_ms = 0;
  std::uint64_t device_jobs = 0;
  double device_compute_ms = 0;

  // Jobs on a device that a limit held back.
  std::set<Limit> limits;
  std::uint64_t held_large_jobs = 0;
  Loss held_small_jobs;  // the time on the device that a full group would have shared
  double held_small_mb = 0;

  std::map<std::string, Loss> blocked_by_step;  // by the path's reason
  Loss cut;
  std::uint64_t chunks = 0;
  Loss too_large;  // and so on the CPU
  double needed_device_mb = 0;

 private:
  void add_outcome(const JobFigures& job);
  void add_step(const StepFigures& step, std::uint64_t place);
  void add_device_use(const JobFigures& job);
  void add_obstacle(const JobFigures& job);
  bool was_read_lately(const StepFigures& step, std::uint64_t place);

  std::deque<std::string> lately_read_;
};

}  // namespace onepath::core
