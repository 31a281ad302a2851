// One job, who hears of it, and what became of it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "job/roster.hpp"
#include "pipeline/pipeline.hpp"
#include "profile/timeline.hpp"

namespace onepath::core {

constexpr Phase phase_of(Role role) {
  if (role == Role::compute) return Phase::compute;
  return role == Role::reader ? Phase::read : Phase::write;
}

// What a program and its job give each other.
struct Handover {
  Values values;                 // for each step: that of an input or an output step, or null
  bool has_device_data = false;  // among the inputs; it is ready once the device's uploads are
  bool stays_on_device = false;  // the outputs are not downloaded
};

struct Job {
  std::string input;               // empty if the pipeline takes none
  std::vector<std::string> files;  // for each step: what it reads or writes, or empty
  std::string relative_path;       // of the input within its folder; random values follow from it
  bool skip = false;               // all of its outputs exist
  std::shared_ptr<Roster> roster = std::make_shared<Roster>();  // of its batch
  std::size_t number = 0;                                       // among the jobs of its run
  std::shared_ptr<Handover> handover{};  // null unless the pipeline is in memory
};

// A format that a reader or a writer would take less time over.
struct LighterFormat {
  std::string extension;
  double time_share;  // of what the step takes now
};

struct StepRecord {
  double ms = 0;
  std::shared_ptr<const Json> values;  // as in its Step
  Attributes result;
  std::vector<std::string> warnings;

  double waiting_ms = 0;  // the part of a reader's or a writer's time that it was blocked
  std::optional<LighterFormat> lighter_format;
  std::vector<std::string> unused_downloads;  // its results that no writer looked at
  std::size_t unused_bytes = 0;
};

// Of the attempt that ended the job.
struct Usage {
  std::optional<int> device;  // of its first chunk
  std::size_t chunks = 0;
  double cutting_ms = 0;  // on the host: finding the chunks, filling them and joining the results
  double device_ms = 0;   // for which it had a stream, shared equally within a group
  std::size_t group = 0;  // for a job small enough to join others: how many went together
  bool was_replayed = false;  // its kernels, as a graph
  std::size_t peak_device_bytes = 0;
  TransferTotals uploads;
  TransferTotals downloads;
  std::size_t read_backs = 0;
};

// What kept a job on the CPU, though a device would have been faster.
struct Obstacle {
  enum class Kind { step, memory };

  Kind kind;
  Backend* backend;
  double saving_share;  // of the job's computing, as estimated
};

// The user's limit that kept a job from starting when it otherwise would have.
enum class Limit { jobs, host_memory };

struct JobRecord : Usage {
  enum class Status { ok, failed, skipped };

  Status status = Status::failed;
  std::string error;
  onepath_status cause = ONEPATH_OK;
  std::vector<std::string> outputs;

  std::string backend;  // empty if the job ended before a path was chosen
  std::string reason;
  bool fell_back = false;
  std::optional<Obstacle> obstacle;
  std::size_t needed_device_bytes = 0;  // if that was more than the device had to give
  std::optional<Limit> held_back_by;

  std::uint64_t items = 0;
  double start_ms = 0;  // once there was room for it, from the batch's start
  double ms = 0;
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
