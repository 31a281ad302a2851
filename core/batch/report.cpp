#include "batch/report.hpp"

#include <sys/resource.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

namespace onepath::core {
namespace {

enum Phase { read, upload, compute, download, write, phase_count };
constexpr std::array<const char*, phase_count> phase_names{"read", "upload", "compute", "download",
                                                           "write"};
using PhaseTimes = std::array<double, phase_count>;

double rounded(double value) { return std::round(value * 1000) / 1000; }
double percent(double part, double whole) { return whole > 0 ? rounded(100 * part / whole) : 0; }
Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

double gbps(const TransferTotals& totals) {
  return totals.ms > 0 ? rounded(static_cast<double>(totals.bytes) / totals.ms / 1e6) : 0;
}

PhaseTimes phases_of(const Pipeline& pipeline, const JobRecord& record) {
  PhaseTimes ms{};
  ms[upload] = record.uploads.ms;
  ms[download] = record.downloads.ms;
  for (std::size_t i = 0; i < record.steps.size(); ++i) {
    const Role role = pipeline.steps[i].role();
    const Phase host_phase = role == Role::reader ? read : write;
    ms[role == Role::compute ? compute : host_phase] += record.steps[i].ms;
  }
  return ms;
}

const char* status_name(JobRecord::Status status) {
  if (status == JobRecord::Status::ok) return "ok";
  return status == JobRecord::Status::failed ? "failed" : "skipped";
}

Json job_json(const Pipeline& pipeline, const Job& job, const JobRecord& record) {
  Json phases;
  const PhaseTimes ms = phases_of(pipeline, record);
  for (int phase = 0; phase < phase_count; ++phase) phases[phase_names[phase]] = rounded(ms[phase]);
  Json steps = Json::array();
  for (std::size_t i = 0; i < record.steps.size(); ++i) {
    steps.push_back({{"id", pipeline.steps[i].id},
                     {"op", pipeline.steps[i].op->name},
                     {"ms", rounded(record.steps[i].ms)},
                     {"result", record.steps[i].result.to_json()},
                     {"warnings", record.steps[i].warnings}});
  }
  return {{"input", text_or_null(job.input)},
          {"status", status_name(record.status)},
          {"error", text_or_null(record.error)},
          {"outputs", std::vector<std::string>(record.outputs.begin(), record.outputs.end())},
          {"backend", text_or_null(record.backend)},
          {"device", record.device ? Json(*record.device) : Json()},
          {"reason", record.reason},
          {"fell_back", record.fell_back},
          {"items", record.items},
          {"chunks", record.backend.empty() ? 0 : 1},
          {"uploads", record.uploads.batches},
          {"downloads", record.downloads.batches},
          {"read_backs", record.read_backs.batches},
          {"peak_device_mb", to_mb(record.peak_device_bytes)},
          {"phases_ms", phases},
          {"steps", steps}};
}

Json host_json(const Batch& batch, const std::vector<JobRecord>& records) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  Json devices = Json::array();
  for (const JobRecord& record : records) {
    if (!record.device || !record.device_span || !devices.empty()) continue;  // a run uses one
    devices.push_back({{"backend", record.backend}, {"device", *record.device}});
    devices.back().update(
        batch.registry.backend_named(record.backend).describe(*record.device).to_json());
  }
  return {{"cpu", batch.registry.host_backend().describe(0).to_json()},
          {"threads", batch.settings.threads},
          {"devices", devices},
          {"peak_memory_mb", to_mb(static_cast<std::size_t>(usage.ru_maxrss) * 1024)}};
}

Json transfers_json(const std::vector<JobRecord>& records) {
  TransferTotals up;
  TransferTotals down;
  TransferTotals back;
  for (const JobRecord& record : records) {
    up += record.uploads;
    down += record.downloads;
    back += record.read_backs;
  }
  // A job uploads only buffers of its own, each once, and nothing stays on the device after it. So
  // no upload is redundant, each is a miss, and no data is hot.
  return {{"total_uploads", up.batches},
          {"total_downloads", down.batches},
          {"total_upload_mb", to_mb(up.bytes)},
          {"total_download_mb", to_mb(down.bytes)},
          {"total_transfer_mb", to_mb(up.bytes + down.bytes)},
          {"avg_upload_bandwidth_gbps", gbps(up)},
          {"avg_download_bandwidth_gbps", gbps(down)},
          {"total_read_backs", back.batches},
          {"redundant_uploads", 0},
          {"redundant_uploads_mb", 0},
          {"potential_savings_pct", 0},
          {"cache_hits", 0},
          {"cache_misses", up.batches},
          {"cache_efficiency", 0},
          {"hot_data", Json::array()}};
}

}  // namespace

double to_mb(std::size_t bytes) { return rounded(static_cast<double>(bytes) / (1 << 20)); }

Json make_report(const Batch& batch, const std::vector<JobRecord>& records, double wall_ms) {
  Json jobs = Json::array();
  PhaseTimes total{};
  double kernel_ms = 0;
  std::optional<std::pair<double, double>> span;
  for (std::size_t j = 0; j < records.size(); ++j) {
    jobs.push_back(job_json(batch.pipeline, batch.jobs[j], records[j]));
    const PhaseTimes ms = phases_of(batch.pipeline, records[j]);
    for (int phase = 0; phase < phase_count; ++phase) total[phase] += ms[phase];
    if (const auto& used = records[j].device_span) {
      kernel_ms += ms[compute];
      span = {span ? span->first : used->first, used->second};
    }
  }
  const double span_ms = span ? span->second - span->first : 0;
  const double all_phases_ms = std::accumulate(total.begin(), total.end(), 0.0);
  Json shares;
  for (int phase = 0; phase < phase_count; ++phase) {
    shares[phase_names[phase]] = percent(total[phase], all_phases_ms);
  }
  return {{"version", report_version},
          {"onepath", ONEPATH_VERSION},
          {"host", host_json(batch, records)},
          {"params", *batch.pipeline.params},
          {"wall_ms", rounded(wall_ms)},
          {"jobs", jobs},
          {"phases_pct", shares},
          {"device_busy_pct", percent(kernel_ms, span_ms)},
          // Copies and kernels share one stream, so no copy is hidden.
          {"exposed_transfer_pct", percent(total[upload] + total[download], span_ms)},
          {"transfers", transfers_json(records)},
          {"recommendations", Json::array()}};
}

}  // namespace onepath::core
