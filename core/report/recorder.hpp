// Follows a batch, and gives its summary at any moment.
#pragma once

#include "batch/batch.hpp"
#include "report/tally.hpp"

namespace onepath::core {

// Thread-safe.
class Recorder {
 public:
  // `name` is the pipeline's, for people, and `shard` is "I/N".
  Recorder(const Batch& batch, std::string name, std::string shard);

  JobFigures add(const Job& job, const JobRecord& record);
  Summary summary(double now_ms = steady_ms()) const;

 private:
  void describe_devices(Summary& summary) const;

  const Batch& batch_;
  Summary fixed_;  // what does not change while the batch runs
  mutable std::mutex mutex_;
  Tally tally_;
  mutable std::map<std::pair<const Backend*, int>, Attributes> devices_;  // asking takes long
};

// In UTC, to the millisecond: "2031-04-05T06:07:08.009Z".
std::string timestamp(std::chrono::system_clock::time_point time);
std::string host_name();

}  // namespace onepath::core
