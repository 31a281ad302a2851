#include "frontend/run_watcher.hpp"

#include "errors.hpp"
#include "frontend/profile_text.hpp"
#include "report/json_writer.hpp"
#include "report/units.hpp"

namespace onepath::frontend {

RunWatcher::RunWatcher(core::Batch& batch, const Order& order, Audience& audience)
    : batch_(batch), audience_(audience) {
  const core::BatchRequest& request = order.request;
  if (!request.trace.empty()) {
    trace_.emplace(trace_file_.emplace(request.trace).stream(), batch.timeline.start_ms(),
                   batch.jobs);
    batch.timeline.listen(*trace_);
  }
  const core::ProfileSettings& profile = batch.pipeline.profile;
  const bool has_report = audience.wants_report() || !request.report.empty();
  if (!has_report && order.history.empty() && !profile.print && profile.report_interval == 0)
    return;
  recorder_.emplace(batch, order.name, fmt::format("{}/{}", request.shard, request.shards));
  if (!request.report.empty()) report_file_.emplace(request.report);
  if (!order.history.empty()) history_.emplace(order.history, batch.jobs, *recorder_, audience);
  if (has_report) report_.emplace(audience.wants_report() ? report_text_ : report_file_->stream());
}

void RunWatcher::on_progress(const core::Job& job, double fraction, std::uint64_t items) {
  audience_.on_progress(job, fraction, items);
  if (history_) history_->on_progress(job, fraction, items);
}

void RunWatcher::on_warning(const core::Job& job, const std::string& message) {
  audience_.on_warning(job, message);
}

void RunWatcher::on_finished(const core::Job& job, const core::JobRecord& record) {
  audience_.on_finished(job, record);
  if (history_) history_->on_finished(job, record);
  if (!recorder_) return;
  const std::uint64_t interval = batch_.pipeline.profile.report_interval;
  if (interval == 0) return note(job, record);

  const std::lock_guard lock(interval_mutex_);  // so that each profile has just that many jobs
  note(job, record);
  ++ended_;
  if (ended_ % interval != 0 || ended_ == batch_.jobs.size() || wants_to_stop()) return;
  audience_.show(fmt::format("After {} of {}:\n{}\n", core::grouped(ended_),
                             core::counted(batch_.jobs.size(), "job"),
                             profile_text(recorder_->summary())));
}

void RunWatcher::note(const core::Job& job, const core::JobRecord& record) {
  const core::JobFigures figures = recorder_->add(job, record);
  if (!report_) return;
  std::string line = core::to_json_line(figures);
  audience_.on_reported(line);
  report_->add_job(job.number, std::move(line));
}

std::vector<std::string> RunWatcher::finish() {
  std::vector<std::string> errors;
  if (guarded([this] { finish_report(); }) != ONEPATH_OK) errors.emplace_back(host->last_error());
  if (!trace_) return errors;
  trace_->finish();
  if (guarded([this] { trace_file_->commit(); }) != ONEPATH_OK)
    errors.emplace_back(host->last_error());
  return errors;
}

void RunWatcher::finish_report() {
  if (!recorder_) return;
  core::Summary summary = recorder_->summary();
  summary.interrupted = wants_to_stop();
  const core::ProfileSettings& profile = batch_.pipeline.profile;
  if (profile.print || profile.report_interval > 0) audience_.show(profile_text(summary));
  if (history_) history_->finish(summary);
  if (!report_) return;
  report_->finish(summary);
  if (!report_file_) return;
  report_file_->stream() << report_text_.view();
  report_file_->commit();
}

}  // namespace onepath::frontend
