// Runs one job, on a thread of its own: read, then compute and write each pass.
#pragma once

#include <map>

#include "errors.hpp"
#include "job/convoy.hpp"
#include "job/path_choice.hpp"
#include "job/shared_inputs.hpp"
#include "job/staged_file.hpp"

namespace onepath::core {

class Executor {
 public:
  // `convoy` is that of the proposed path's devices.
  Executor(JobPlan& plan, SharedInputs& shared_inputs, Convoy& convoy)
      : context_(plan.context()), plan_(plan), shared_inputs_(shared_inputs), convoy_(convoy) {}

  // Throws if the job fails, and then leaves no output. `on_path` hears of each attempt's path.
  void run(const Path& proposed, const std::function<void(const Path&)>& on_path);

 private:
  void read();
  void run_on_host(Call& call, const std::filesystem::path& file = {});
  void commit();
  void attempt();
  void recover_from(const Error& error);
  bool can_try_in_less_memory(Fleet& fleet);
  void start_over();
  void run_whole(Lease& lease);
  void run_in_chunks(Fleet& fleet, std::size_t room);
  void run_with_round_trips(Lease& lease, const Pass& pass);
  void write(const Pass& pass);

  const JobContext& context_;
  JobPlan& plan_;
  SharedInputs& shared_inputs_;
  Convoy& convoy_;
  std::map<std::size_t, StagedFile> files_;  // by writer
  std::map<std::size_t, StagedParts> parts_;

  Path path_{};
  std::size_t memory_budget_ = SIZE_MAX;
  int shortages_ = 0;
  int faults_ = 0;
  std::string first_shortage_;
};

}  // namespace onepath::core
