// A folder of runs. Each has a file of its own, which it replaces whole from time to time, so a
// kill leaves the last state, and writers never meet.
#pragma once

#include <filesystem>
#include <memory>

#include "job/staged_file.hpp"
#include "report/summary.hpp"

namespace onepath::core {

inline constexpr int history_version = 1;

enum class RunState : std::uint8_t { running, finished, interrupted, killed };

constexpr std::array<const char*, 4> names_of(RunState) {
  return {"running", "finished", "interrupted", "killed"};
}

struct HistoryEntry {
  static void fields(auto& self, auto& visit) {
    visit("state", self.state,
          R"(A run that was killed leaves "running", and no lock on the file.)");
    visit("planned_jobs", self.planned_jobs, "How many jobs the run has in all.");
    visit("done_pct", self.done_pct, "How far it is.");
    visit("summary", self.summary, R"(Its report so far, without "version" and "jobs".)");
  }

  RunState state = RunState::running;
  std::uint64_t planned_jobs = 0;
  double done_pct = 0;
  Summary summary;
};

class HistoryWriter {
 public:
  static constexpr std::chrono::seconds interval{1};  // at which a live run stores its state

  explicit HistoryWriter(const std::filesystem::path& folder);
  void store(const HistoryEntry& entry);  // makes the folder; throws if it cannot write

 private:
  const std::filesystem::path file_;
  std::unique_ptr<StagedFile> stored_;  // whose lock tells readers that this run is alive
};

// An entry's name starts with when it began, so names sort by time.
bool is_history_name(std::string_view file_name);

// Gives `killed` for a run that is gone. Follows no link. Throws a UsageError that names the fault.
HistoryEntry read_history_entry(const std::filesystem::path& file);

}  // namespace onepath::core
