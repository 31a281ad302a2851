#include "engine/cluster_report.hpp"

#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "frontend/profile_text.hpp"
#include "report/json_writer.hpp"
#include "report/report_reader.hpp"

namespace onepath::engine {

ClusterReport::ClusterReport(std::shared_ptr<const FileBatch> batch) : batch_(std::move(batch)) {
  for (const char* option : {"trace", "history", "report-interval"}) {
    if (!batch_->arguments().has(option)) continue;
    throw core::UsageError(
        fmt::format("--{} follows one process, and cannot go with --scheduler", option));
  }
  if (!batch_->order().request.report.empty()) file_.emplace(batch_->order().request.report);
  core::JobRecord skipped;
  skipped.status = core::JobRecord::Status::skipped;
  for (std::size_t job = 0; job < batch_->jobs().size(); ++job) {
    if (batch_->jobs().skips(job)) add_unrun(batch_->absolute_input(job), skipped);
  }
}

// The workers' clocks may differ from ours, so a part is placed by when it arrives.
void ClusterReport::add(const std::string& report, const std::string& worker) {
  std::istringstream stream(report);
  std::vector<std::pair<core::JobFigures, core::Json>> jobs;
  const core::Summary part = core::read_report(
      stream, worker,
      [&](const auto& job, const core::Json& stored) { jobs.emplace_back(job, stored); });
  const double start_ms = std::round(std::max(0.0, core::steady_ms() - start_ms_ - part.wall_ms));
  for (auto& [job, stored] : jobs) {
    stored["start_ms"] = job.start_ms += start_ms;
    stored["worker"] = worker;
    merger_.add_job(job, stored);
  }
  merger_.add_summary(part, worker, start_ms);
  has_parts_ = true;
}

std::string ClusterReport::add_failure(const std::string& input, const std::string& error) {
  core::JobRecord record;
  record.error = error;
  return add_unrun(input, record);
}

std::string ClusterReport::add_unrun(const std::string& input, const core::JobRecord& record) {
  const core::JobFigures job = core::JobFigures::of(batch_->pipeline(), {input}, record);
  std::string line = core::to_json_line(job);
  merger_.add_job(job, core::Json::parse(line));
  return line;
}

std::string ClusterReport::finish(bool is_interrupted, Listener& listener) {
  const frontend::Order& order = batch_->order();
  if (!std::exchange(has_parts_, true)) {
    const core::Batch none{batch_->machine({})->runtime(), batch_->pipeline()};
    merger_.add_summary(core::Recorder(none, order.name, "").summary());
  }
  core::Summary summary = merger_.summary();
  summary.started = started_;
  summary.wall_ms = core::steady_ms() - start_ms_;
  summary.interrupted = is_interrupted;
  summary.settings.shards = {fmt::format("{}/{}", order.request.shard, order.request.shards)};
  std::ostringstream text;
  merger_.write(text, summary);
  if (file_) {
    file_->stream() << text.view();
    file_->commit();
  }
  if (batch_->pipeline().profile.print) listener.show(frontend::profile_text(summary));
  return text.str();
}

}  // namespace onepath::engine
