// A pipeline that takes its inputs from a program's memory, and leaves its results there.
#pragma once

#include "engine/engine.hpp"
#include "engine/relay.hpp"

namespace onepath::engine {

// The options of such pipelines. They take long to parse, beside a small job.
class Setup {
 public:
  // An operand is the file for a reader that has no path.
  Setup(std::shared_ptr<Engine> engine, const Words& options);

  const core::Registry& registry() const { return *registry_; }
  const core::Overrides& overrides() const { return overrides_; }
  const core::BatchRequest& request() const { return request_; }

  // For data that lies there: on the host if `place` has no backend.
  std::shared_ptr<Machine> machine_at(const core::Resident& place) const;
  void* input_stream(const std::string& backend, int device) const;  // as that machine's

 private:
  std::shared_ptr<Engine> engine_;
  std::shared_ptr<const core::Registry> registry_;
  core::Settings settings_;
  core::Overrides overrides_;
  core::BatchRequest request_;
};

class MemoryRun;

// Thread-safe.
class MemoryPipeline : public std::enable_shared_from_this<MemoryPipeline> {
 public:
  // Paths in `text` are relative to the folder of `file`.
  MemoryPipeline(std::shared_ptr<const Setup> setup, const std::string& text,
                 const std::filesystem::path& file);

  const Setup& setup() const { return *setup_; }
  const core::Pipeline& pipeline() const { return pipeline_; }
  std::vector<const core::Step*> inputs() const;

  // The outputs stay on a device if an input is on it. It may rearrange the inputs' storages, and
  // throws the job's error.
  std::unique_ptr<MemoryRun> run(const core::Values& inputs, bool stays_on_device,
                                 Listener& listener) const;

 private:
  core::Job job_for(const core::Values& inputs) const;

  const std::shared_ptr<const Setup> setup_;
  const core::Pipeline pipeline_;
  std::vector<std::size_t> input_steps_;
  bool has_files_ = false;
};

class MemoryRun {
 public:
  core::Values take_outputs() { return std::move(outputs_); }  // one for each output step
  const core::JobRecord& record() const { return batch_.records[0]; }
  std::string report() const;

 private:
  friend class MemoryPipeline;
  MemoryRun(std::shared_ptr<const MemoryPipeline> pipeline, std::shared_ptr<Machine> machine);

  const std::shared_ptr<const MemoryPipeline> pipeline_;
  const std::shared_ptr<Machine> machine_;
  core::Batch batch_;
  core::Values outputs_;
  double end_ms_ = 0;
};

}  // namespace onepath::engine
