#include "report/tally.hpp"

#include <algorithm>

#include "job/convoy.hpp"
#include "report/bottleneck.hpp"
#include "report/units.hpp"

namespace onepath::core {
namespace {

constexpr std::size_t listed_slowest = 10;
constexpr std::size_t listed_failures = 100;
constexpr std::size_t most_reasons = 8;
constexpr std::size_t remembered_files =
    64;  // inputs are sorted, so those of a folder are adjacent

JobInBrief brief_of(const JobFigures& job) {
  return {job.input.value_or(""), job.wall_ms, job.error.value_or("")};
}

}  // namespace

void Tally::add(const JobFigures& job) {
  add_outcome(job);
  for (const Phase phase : all_phases) totals.phases_ms[phase] += job.phases_ms[phase];
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    add_step(job.steps[i], job.steps[i].index.value_or(i));
  }
  jobs_ms += job.wall_ms;
  if (job.wall_ms > 0) {
    first_start_ms = std::min(first_start_ms, job.start_ms);
    last_end_ms = std::max(last_end_ms, job.start_ms + job.wall_ms);
  }
  needed_device_mb = std::max(needed_device_mb, job.needed_device_mb.value_or(0));
  if (job.uploads + job.downloads > 0 || job.device_ms > 0) add_device_use(job);
  if (job.obstacle) add_obstacle(job);
}

void Tally::add_outcome(const JobFigures& job) {
  totals.count(job.status, job.backend.value_or(""), job.fell_back, job.items);
  if (job.status == JobRecord::Status::failed && totals.failed <= listed_failures)
    failures.push_back(brief_of(job));
  if (job.status != JobRecord::Status::ok) return;
  const auto faster =
      std::find_if(slowest_jobs.begin(), slowest_jobs.end(),
                   [&](const JobInBrief& one) { return one.wall_ms < job.wall_ms; });
  if (faster == slowest_jobs.end() && slowest_jobs.size() == listed_slowest) return;
  slowest_jobs.insert(faster, brief_of(job));
  slowest_jobs.resize(std::min(slowest_jobs.size(), listed_slowest));
}

void Tally::add_step(const StepFigures& step, std::uint64_t place) {
  StepTally& sum = steps[{place, step.phase, step.op, step.id}];
  if (sum.op.empty()) sum = {{step.id, step.op, step.phase}};
  if (step.ms == 0) return;
  ++sum.runs;
  sum.ms += step.ms;
  sum.waiting_ms += step.waiting_ms.value_or(0);
  if (const auto& lighter = step.lighter_format) {
    sum.lighter_extension = lighter->extension;
    sum.lighter_saving_ms +=
        (step.ms - step.waiting_ms.value_or(0)) * (1 - lighter->time_pct / 100);
  }
  if (step.file && was_read_lately(step, place)) {
    if (++sum.rereads == 1) sum.reread_file = *step.file;
    sum.reread_ms += step.ms;
  }
  if (const auto& unused = step.unused_download) {
    if (sum.unused_buffers.empty())
      sum.unused_buffers = {unused->buffers.begin(), unused->buffers.end()};
    sum.unused_mb += unused->mb;
  }
}

bool Tally::was_read_lately(const StepFigures& step, std::uint64_t place) {
  std::string read = fmt::format("{} {} {}", place, step.values.text, *step.file);
  const bool is_known = std::erase(lately_read_, read) > 0;
  if (lately_read_.size() == remembered_files) lately_read_.pop_front();
  lately_read_.push_back(std::move(read));
  return is_known;
}

void Tally::add_device_use(const JobFigures& job) {
  ++device_jobs;
  device_compute_ms += job.phases_ms[Phase::compute];
  if (job.needed_device_mb) {
    const double not_coding_ms =
        job.wall_ms - job.phases_ms[Phase::read] - job.phases_ms[Phase::write];
    cut.add(std::min(job.cutting_ms, std::max(not_coding_ms, 0.0)));
    chunks += job.chunks;
  }
  if (!job.held_back_by) return;
  limits.insert(*job.held_back_by);
  if (!job.group) return void(++held_large_jobs);
  const double unshared = 1 - static_cast<double>(*job.group) / Convoy::most_jobs;
  held_small_jobs.add(std::max(0.0, (job.device_ms - job.phases_ms[Phase::compute]) * unshared));
  held_small_mb += job.upload_mb + job.download_mb;
}

void Tally::add_obstacle(const JobFigures& job) {
  const double lost_ms = job.phases_ms[Phase::compute] * job.obstacle->saving_pct / 100;
  if (job.obstacle->kind == Obstacle::Kind::memory) {
    too_large.add(lost_ms);
  } else if (blocked_by_step.size() < most_reasons || blocked_by_step.contains(job.reason)) {
    blocked_by_step[job.reason].add(lost_ms);
  }
}

void Tally::sum_up(Summary& summary) const {
  summary.totals = totals;
  for (const Phase phase : all_phases) {
    summary.phases_pct[phase] = percent(totals.phases_ms[phase], totals.phases_ms.sum());
  }
  summary.steps.clear();
  for (const auto& entry : steps) summary.steps.push_back(entry.second);
  summary.slowest_jobs = slowest_jobs;
  summary.failures = failures;
  summary.bottleneck = bottleneck_of(summary, Load(summary, *this));
}

}  // namespace onepath::core
