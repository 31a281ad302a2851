// One step of one job: planned when it is made, and then perhaps run.
#pragma once

#include <map>
#include <mutex>

#include "job/workspace.hpp"

namespace onepath::core {

// What a step's plan asked for.
struct Needs {
  StorageList reads;
  StorageList writes;
  std::size_t scratch_bytes = 0;
  std::map<std::string, double> seconds;         // by flavour
  std::map<std::string, std::string> ruled_out;  // the reason, by flavour
  std::uint64_t items = 0;
};

// Plugins see its base. The host's table (host_table.cpp) turns that back into the Call.
class Call : public onepath_call {
 public:
  static void check_parameters(const Step& step);

  Call(const JobContext& context, std::size_t index, Values input_values);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const Step& step() const { return step_; }
  std::size_t index() const { return index_; }
  const Values& output_values() const { return outputs_; }
  const Needs& needs() const { return needs_; }
  const StepRecord& record() const { return record_; }

  // Queues the kernel. The Call, `workspace` and `arena` must last until the stream has passed it.
  void launch(Workspace& workspace, std::span<std::byte> arena,
              const std::filesystem::path& file = {});

  // The rest serves the host's table.
  Needs& planned_needs();
  void count_items(std::uint64_t items) { needs_.items = items; }
  void* data_of(const Buffer& buffer) const;
  Value& editable(onepath_value* output);
  void add_buffer(Value& output, Buffer buffer);
  void adopt_buffer(Value& output, Buffer buffer, void* data, const std::shared_ptr<void>& owner);
  void reserve_scratch(std::size_t bytes);
  void* scratch(std::size_t bytes);
  Workspace& workspace() const;
  void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) const;
  void progress(double fraction) const;
  void warn(const std::string& message);
  void set_result(const char* name, const onepath_datum& datum) { record_.result.set(name, datum); }

 private:
  explicit Call(const Step& step);

  void invoke(onepath_call_function* function);
  void run_kernel();
  const JobContext& context() const;
  void stop_if_cancelled() const;

  const Step& step_;
  const JobContext* context_ = nullptr;  // null while only parameters are checked
  std::size_t index_ = 0;
  Values inputs_;
  Values outputs_;
  std::vector<onepath_value*> handles_;  // of the inputs, then the outputs
  std::string path_;
  std::string extension_;
  Needs needs_;

  Workspace* workspace_ = nullptr;  // null while planning
  onepath_call_function* kernel_ = nullptr;
  std::span<std::byte> arena_;
  std::mutex record_mutex_;
  StepRecord record_;
};

}  // namespace onepath::core
