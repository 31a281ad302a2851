#include "report/job_figures.hpp"

#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "values/megabytes.hpp"

namespace onepath::core {
namespace {

std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

StepFigures figures_of(const Step& step, const std::string& file, const StepRecord& record) {
  StepFigures figures{.id = step.id,
                      .op = step.op->name,
                      .ms = record.ms,
                      .index = step.written_at,
                      .phase = phase_of(step.role()),
                      .warnings = record.warnings};
  if (record.result.name_at(0) != nullptr) figures.result.text = to_line(record.result.to_json());
  if (record.values) figures.values.text = to_line(*record.values);
  if (step.role() == Role::reader && step.path && !step.is_shared) {
    figures.file = std::filesystem::path(file).lexically_normal();
  }
  if (record.waiting_ms > 0) figures.waiting_ms = record.waiting_ms;
  if (const auto& lighter = record.lighter_format) {
    figures.lighter_format = {lighter->extension, 100 * lighter->time_share};
  }
  if (!record.unused_downloads.empty()) {
    figures.unused_download = {record.unused_downloads, in_megabytes(record.unused_bytes)};
  }
  return figures;
}

// The planner has not asked whether there is a device at all, since that starts its driver.
bool is_real(const Obstacle& obstacle) {
  return guarded([&] { obstacle.backend->require_device(0); }) == ONEPATH_OK;
}

}  // namespace

JobFigures JobFigures::of(const Pipeline& pipeline, const Job& job, const JobRecord& record) {
  JobFigures figures{.input = unless_empty(job.input),
                     .status = record.status,
                     .error = unless_empty(record.error),
                     .outputs = record.outputs,
                     .backend = unless_empty(record.backend),
                     .device = record.device,
                     .reason = record.reason,
                     .fell_back = record.fell_back,
                     .items = record.items,
                     .chunks = record.chunks,
                     .uploads = record.uploads.batches,
                     .downloads = record.downloads.batches,
                     .peak_device_mb = in_megabytes(record.peak_device_bytes),
                     .start_ms = record.start_ms,
                     .wall_ms = record.ms,
                     .device_ms = record.device_ms,
                     .cutting_ms = record.cutting_ms,
                     .upload_mb = in_megabytes(record.uploads.bytes),
                     .download_mb = in_megabytes(record.downloads.bytes),
                     .read_backs = record.read_backs,
                     .held_back_by = record.held_back_by};
  figures.phases_ms[Phase::upload] = record.uploads.ms;
  figures.phases_ms[Phase::download] = record.downloads.ms;
  figures.steps.reserve(record.steps.size());
  for (std::size_t i = 0; i < record.steps.size(); ++i) {
    const StepFigures& step =
        figures.steps.emplace_back(figures_of(pipeline.steps[i], job.files[i], record.steps[i]));
    figures.phases_ms[step.phase] += step.ms;
  }
  if (record.group > 0) figures.group = record.group;
  if (record.was_replayed) figures.replayed = true;
  if (record.obstacle && is_real(*record.obstacle)) {
    figures.obstacle = {record.obstacle->kind, 100 * record.obstacle->saving_share};
  }
  if (record.needed_device_bytes > 0 && (record.device || figures.obstacle)) {
    figures.needed_device_mb = in_megabytes(record.needed_device_bytes);
  }
  return figures;
}

}  // namespace onepath::core
