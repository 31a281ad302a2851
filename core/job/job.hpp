// One job, who hears of it, and what became of it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"
#include "runtime/timeline.hpp"

namespace onepath::core {

struct Job {
  std::string input;               // empty if the pipeline takes none
  std::vector<std::string> files;  // for each step: what it reads or writes, or empty
  std::string relative_path;       // of the input within its folder; random values follow from it
  bool skip = false;               // all of its outputs exist
};

struct StepRecord {
  double ms = 0;
  std::shared_ptr<const Json> values;  // as in its Step
  Attributes result;
  std::vector<std::string> warnings;
};

// Of the attempt that ended the job.
struct Usage {
  std::optional<int> device;  // of its first chunk
  std::size_t chunks = 0;
  double cutting_ms = 0;  // on the host: finding the chunks, filling them and joining the results
  std::size_t peak_device_bytes = 0;
  TransferTotals uploads;
  TransferTotals downloads;
  std::size_t read_backs = 0;
};

struct JobRecord : Usage {
  enum class Status { ok, failed, skipped };

  Status status = Status::failed;
  std::string error;
  std::vector<std::string> outputs;

  std::string backend;  // empty if the job ended before a path was chosen
  std::string reason;
  bool fell_back = false;

  std::uint64_t items = 0;
  double ms = 0;                  // from its start, once there was room for it
  std::vector<StepRecord> steps;  // one for each step of the pipeline
};

// Hears of jobs while they run, from many threads at once.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_progress(const Job&, double /*fraction*/, std::uint64_t /*items*/) {}
  virtual void on_warning(const Job&, const std::string&) {}
  virtual void on_finished(const Job&, const JobRecord&) {}
  virtual bool wants_to_stop() const { return false; }
};

}  // namespace onepath::core
