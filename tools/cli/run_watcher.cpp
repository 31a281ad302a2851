#include "run_watcher.hpp"

#include "profile_text.hpp"
#include "report/json_writer.hpp"
#include "report/units.hpp"

namespace onepath::cli {

RunWatcher::RunWatcher(const core::Batch& batch, const core::BatchRequest& request,
                       std::string name, const std::filesystem::path& history, Console& console)
    : batch_(batch), console_(console) {
  const core::ProfileSettings& profile = batch.pipeline.profile;
  if (request.report.empty() && history.empty() && !profile.print && profile.report_interval == 0)
    return;
  recorder_.emplace(batch, std::move(name), fmt::format("{}/{}", request.shard, request.shards));
  if (!request.report.empty()) report_file_.emplace(request.report);
  if (!history.empty()) history_.emplace(history, batch.jobs, *recorder_, console);
  if (report_file_) report_.emplace(report_file_->stream());
}

void RunWatcher::on_progress(const core::Job& job, double fraction, std::uint64_t items) {
  console_.on_progress(job, fraction, items);
  if (history_) history_->on_progress(job, fraction, items);
}

void RunWatcher::on_warning(const core::Job& job, const std::string& message) {
  console_.on_warning(job, message);
}

void RunWatcher::on_finished(const core::Job& job, const core::JobRecord& record) {
  console_.on_finished(job, record);
  if (history_) history_->on_finished(job, record);
  if (!recorder_) return;
  const std::uint64_t interval = batch_.pipeline.profile.report_interval;
  if (interval == 0) return note(job, record);

  const std::lock_guard lock(interval_mutex_);  // so that each profile has just that many jobs
  note(job, record);
  ++ended_;
  if (ended_ % interval != 0 || ended_ == batch_.jobs.size() || wants_to_stop()) return;
  console_.show(fmt::format("After {} of {}:\n{}\n", core::grouped(ended_),
                            core::counted(batch_.jobs.size(), "job"),
                            profile_text(recorder_->summary())));
}

void RunWatcher::note(const core::Job& job, const core::JobRecord& record) {
  const core::JobFigures figures = recorder_->add(job, record);
  if (report_) report_->add_job(&job - batch_.jobs.data(), core::to_json_line(figures));
}

void RunWatcher::finish() {
  if (!recorder_) return;
  core::Summary summary = recorder_->summary();
  summary.interrupted = wants_to_stop();
  const core::ProfileSettings& profile = batch_.pipeline.profile;
  if (profile.print || profile.report_interval > 0) console_.show(profile_text(summary));
  if (history_) history_->finish(summary);
  if (!report_) return;
  report_->finish(summary);
  report_file_->commit();
}

}  // namespace onepath::cli
