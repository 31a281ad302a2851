// Keeps a job's record while its steps run, and tells the observer.
#pragma once

#include "job/job.hpp"
#include "runtime/runtime.hpp"

namespace onepath::core {

// Thread-safe.
class JobLog {
 public:
  JobLog(const Job& job, const Pipeline& pipeline, Observer& observer, Timeline& timeline);

  std::size_t number() const { return job_.number; }
  // The lower, the sooner it gets threads. It counts across batches, so that a new one's first
  // jobs do not go before an old one's last.
  std::size_t rank() const { return rank_; }
  Timeline& timeline() const { return timeline_; }
  void stop_if_cancelled() const;

  template <class Change>
  void edit(Change change) {
    const std::lock_guard lock(mutex_);
    change(record_);
  }

  // Each step counts towards the job's progress by its weight.
  void weigh_steps(std::vector<double> weights);
  void progress(std::size_t step, double fraction);

  void warn(const std::string& message) const;
  void warn(std::size_t step, const std::string& message);  // once, however often the step runs
  void hold_device_bytes(int device, std::ptrdiff_t change);

  // Forgets what computing and writing have taken so far.
  void restart();
  JobRecord take() { return std::move(record_); }

 private:
  const Job& job_;
  const Pipeline& pipeline_;
  static inline std::atomic<std::size_t> next_rank_ = 0;
  const std::size_t rank_ = next_rank_++;
  Observer& observer_;
  Timeline& timeline_;

  std::mutex mutex_;
  JobRecord record_;
  std::map<int, std::size_t> device_bytes_;
  std::vector<double> weights_;  // their sum is 1
  std::vector<double> fractions_;
  double done_ = 0;
};

// All that a job's steps work with.
struct JobContext {
  JobContext for_chunks() const { return {runtime, pipeline, job, log, true}; }

  Runtime& runtime;
  const Pipeline& pipeline;
  const Job& job;
  JobLog& log;
  bool is_chunk = false;  // its steps' progress is not the job's
};

// For a job that is only planned.
class DryRun {
 public:
  DryRun(Runtime& runtime, const Pipeline& pipeline, const Job& job)
      : log_(job, pipeline, silent_, timeline_), context_{runtime, pipeline, job, log_} {}

  const JobContext& context() const { return context_; }

 private:
  Observer silent_;
  Timeline timeline_;
  JobLog log_;
  JobContext context_;
};

}  // namespace onepath::core
