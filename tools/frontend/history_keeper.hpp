// Keeps a run's history entry up to date, from a thread of its own.
#pragma once

#include <condition_variable>
#include <thread>

#include "frontend/progress.hpp"
#include "report/history.hpp"
#include "report/recorder.hpp"

namespace onepath::frontend {

// Thread-safe. It throws a UsageError if the first entry cannot be stored. A later failure costs no
// job: it gets one warning.
class HistoryKeeper : public core::Observer {
 public:
  HistoryKeeper(const std::filesystem::path& folder, const core::JobList& jobs,
                const core::Recorder& recorder, core::Observer& user);

  void on_progress(const core::Job& job, double fraction, std::uint64_t items) override;
  void on_finished(const core::Job& job, const core::JobRecord& record) override;
  void finish(const core::Summary& summary);

 private:
  void beat(const std::stop_token& stop);
  core::HistoryEntry entry(core::RunState state, core::Summary summary);
  void try_to_store(const core::HistoryEntry& entry);

  const std::size_t planned_jobs_;
  const core::Recorder& recorder_;
  core::Observer& user_;
  core::HistoryWriter writer_;
  bool has_warned_ = false;
  std::mutex mutex_;
  Progress progress_;
  std::jthread heart_;
};

}  // namespace onepath::frontend
