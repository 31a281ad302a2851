#include "job/job_log.hpp"

#include <algorithm>
#include <numeric>

#include "errors.hpp"

namespace onepath::core {

JobLog::JobLog(const Job& job, const Pipeline& pipeline, Observer& observer, Timeline& timeline)
    : job_(job),
      pipeline_(pipeline),
      observer_(observer),
      timeline_(timeline),
      weights_(pipeline.steps.size()),
      fractions_(pipeline.steps.size()) {
  record_.steps.reserve(pipeline.steps.size());
  for (const Step& step : pipeline.steps) record_.steps.push_back({.values = step.values});
}

void JobLog::stop_if_cancelled() const {
  if (observer_.wants_to_stop()) throw Error("interrupted", ONEPATH_CANCELLED);
}

void JobLog::weigh_steps(std::vector<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  const std::lock_guard lock(mutex_);
  weights_ = std::move(weights);
}

void JobLog::progress(std::size_t step, double fraction) {
  std::unique_lock lock(mutex_);
  if (fraction > fractions_[step]) {
    fraction = std::min(fraction, 1.0);
    done_ += weights_[step] * (fraction - std::exchange(fractions_[step], fraction));
  }
  const double done = done_;
  const std::uint64_t items = record_.items;
  lock.unlock();
  observer_.on_progress(job_, done, items);
}

void JobLog::warn(const std::string& message) const { observer_.on_warning(job_, message); }

void JobLog::warn(std::size_t step, const std::string& message) {
  std::unique_lock lock(mutex_);
  std::vector<std::string>& given = record_.steps[step].warnings;
  if (std::find(given.begin(), given.end(), message) != given.end()) return;
  given.push_back(message);
  lock.unlock();
  warn(pipeline_.steps[step].label() + ": " + message);
}

void JobLog::hold_device_bytes(int device, std::ptrdiff_t change) {
  const std::lock_guard lock(mutex_);
  const std::size_t held = device_bytes_[device] += change;
  record_.peak_device_bytes = std::max(record_.peak_device_bytes, held);
}

void JobLog::restart() {
  const std::lock_guard lock(mutex_);
  static_cast<Usage&>(record_) = {};
  for (std::size_t step = 0; step < record_.steps.size(); ++step) {
    if (pipeline_.steps[step].role() == Role::reader) continue;
    StepRecord& record = record_.steps[step];
    record = {.values = record.values, .warnings = std::move(record.warnings)};
  }
}

}  // namespace onepath::core
