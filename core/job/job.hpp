// One job, the settings that it runs under, and what became of it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "modules/transfer.hpp"
#include "pipeline/pipeline.hpp"

namespace onepath::core {

struct Job {
  std::filesystem::path input;               // empty if the pipeline takes none
  std::vector<std::filesystem::path> files;  // for each step: what it reads or writes, or empty
  bool skip = false;                         // all of its outputs exist
};

struct Settings {
  std::string backend = "auto";
  int device = 0;
  int threads = 0;  // 0: as many as the CPU backend says are usable
  std::optional<std::size_t> device_memory;
};

struct JobRecord;

// Hears of a job while it runs, from any thread.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_progress(const Job&, const Step&, double /*fraction of the step*/) {}
  virtual void on_warning(const Job&, const std::string&) {}
  virtual void on_finished(const Job&, const JobRecord&) {}
  virtual bool wants_to_stop() const { return false; }
};

// All that a job's steps work with.
struct JobContext {
  const Registry& registry;
  const Pipeline& pipeline;
  const Settings& settings;
  const Job& job;
  Observer& observer;
};

struct StepRecord {
  double ms = 0;
  Attributes result;
  std::vector<std::string> warnings;
};

struct JobRecord {
  enum class Status { ok, failed, skipped };

  Status status = Status::failed;
  std::string error;
  std::vector<std::filesystem::path> outputs;

  std::string backend;  // empty if the job ended before a path was chosen
  std::optional<int> device;
  std::string reason;
  bool fell_back = false;

  std::uint64_t items = 0;
  std::size_t peak_device_bytes = 0;
  TransferTotals uploads;
  TransferTotals downloads;
  TransferTotals read_backs;
  std::vector<StepRecord> steps;  // one for each step of the pipeline

  // From before the upload to after the download, in ms of the steady clock.
  std::optional<std::pair<double, double>> device_span;
};

inline double steady_ms() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace onepath::core
