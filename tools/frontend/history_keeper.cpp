#include "frontend/history_keeper.hpp"

#include "batch/jobs.hpp"
#include "errors.hpp"

namespace onepath::frontend {

HistoryKeeper::HistoryKeeper(const std::filesystem::path& folder, const core::JobList& jobs,
                             const core::Recorder& recorder, core::Observer& user)
    : planned_jobs_(jobs.size()),
      recorder_(recorder),
      user_(user),
      writer_(folder),
      progress_(jobs.unskipped()) {
  try {
    writer_.store(entry(core::RunState::running, recorder.summary()));
  } catch (const Error& error) {
    throw core::UsageError(std::string(error.what()) + "; choose another folder with --history");
  }
  heart_ = std::jthread([this](const std::stop_token& stop) { beat(stop); });
}

void HistoryKeeper::on_progress(const core::Job& job, double fraction, std::uint64_t items) {
  const std::lock_guard lock(mutex_);
  progress_.advance(&job, fraction, items);
}

void HistoryKeeper::on_finished(const core::Job& job, const core::JobRecord& record) {
  const std::lock_guard lock(mutex_);
  if (!job.skip && !user_.wants_to_stop()) progress_.finish(&job, record.items);
}

void HistoryKeeper::finish(const core::Summary& summary) {
  heart_ = {};  // stops and joins it
  try_to_store(
      entry(summary.interrupted ? core::RunState::interrupted : core::RunState::finished, summary));
}

void HistoryKeeper::beat(const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any alarm;
  while (!alarm.wait_for(lock, stop, core::HistoryWriter::interval,
                         [&] { return stop.stop_requested(); })) {
    guarded([this] { try_to_store(entry(core::RunState::running, recorder_.summary())); });
  }
}

core::HistoryEntry HistoryKeeper::entry(core::RunState state, core::Summary summary) {
  const std::lock_guard lock(mutex_);
  return {state, planned_jobs_, 100 * progress_.fraction(), std::move(summary)};
}

void HistoryKeeper::try_to_store(const core::HistoryEntry& entry) {
  if (guarded([&] { writer_.store(entry); }) == ONEPATH_OK || std::exchange(has_warned_, true))
    return;
  user_.on_warning({}, std::string("the history is behind: ") + host->last_error());
}

}  // namespace onepath::frontend
