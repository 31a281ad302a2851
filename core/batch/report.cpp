#include "batch/report.hpp"

#include <sys/resource.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "errors.hpp"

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
    const auto& values = record.steps[i].values;
    steps.push_back({{"id", pipeline.steps[i].id},
                     {"op", pipeline.steps[i].op->name},
                     {"values", values ? *values : Json::object()},
                     {"ms", rounded(record.steps[i].ms)},
                     {"result", record.steps[i].result.to_json()},
                     {"warnings", record.steps[i].warnings}});
  }
  return {{"input", text_or_null(job.input)},
          {"status", status_name(record.status)},
          {"error", text_or_null(record.error)},
          {"outputs", record.outputs},
          {"backend", text_or_null(record.backend)},
          {"device", record.device ? Json(*record.device) : Json()},
          {"reason", record.reason},
          {"fell_back", record.fell_back},
          {"items", record.items},
          {"chunks", record.chunks},
          {"cutting_ms", rounded(record.cutting_ms)},
          {"uploads", record.uploads.batches},
          {"downloads", record.downloads.batches},
          {"read_backs", record.read_backs},
          {"peak_device_mb", to_mb(record.peak_device_bytes)},
          {"phases_ms", phases},
          {"steps", steps}};
}

Json host_json(const Batch& batch) {
  const Registry& registry = batch.runtime.registry();
  std::set<std::string> backends;
  for (const JobRecord& record : batch.records) {
    if (record.device) backends.insert(record.backend);
  }
  Json devices = Json::array();
  for (const std::string& name : backends) {
    Backend& backend = registry.backend_named(name);
    for (const int index : batch.runtime.fleet(backend).used_devices()) {
      devices.push_back({{"backend", name}, {"device", index}});
      guarded([&] { devices.back().update(backend.describe(index).to_json()); });  // it may be lost
    }
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {{"cpu", registry.host_backend().describe(0).to_json()},
          {"threads", batch.runtime.settings().threads},
          {"devices", devices},
          {"peak_memory_mb", to_mb(static_cast<std::size_t>(usage.ru_maxrss) * 1024)}};
}

Json transfers_json(const Batch& batch) {
  const TransferTotals up = batch.timeline.totals(Activity::upload);
  const TransferTotals down = batch.timeline.totals(Activity::download);
  const CacheTotals& cache = batch.timeline.cache();
  std::size_t read_backs = 0;
  for (const JobRecord& record : batch.records) read_backs += record.read_backs;
  const auto share = [](std::size_t part, std::size_t whole) {
    return percent(static_cast<double>(part), static_cast<double>(whole));
  };
  return {{"total_uploads", up.batches},
          {"total_downloads", down.batches},
          {"total_upload_mb", to_mb(up.bytes)},
          {"total_download_mb", to_mb(down.bytes)},
          {"total_transfer_mb", to_mb(up.bytes + down.bytes)},
          {"avg_upload_bandwidth_gbps", gbps(up)},
          {"avg_download_bandwidth_gbps", gbps(down)},
          {"total_read_backs", read_backs},
          {"redundant_uploads", cache.reloads},
          {"redundant_uploads_mb", to_mb(cache.reloaded_bytes)},
          {"potential_savings_pct", share(cache.reloaded_bytes, up.bytes)},
          {"cache_hits", cache.hits},
          {"cache_misses", cache.misses},
          {"cache_efficiency", share(cache.reloads, up.batches)},
          {"hot_data", Json::array()}};
}

Json phase_shares(const Batch& batch) {
  PhaseTimes total{};
  for (const JobRecord& record : batch.records) {
    const PhaseTimes ms = phases_of(batch.pipeline, record);
    for (int phase = 0; phase < phase_count; ++phase) total[phase] += ms[phase];
  }
  const double all_ms = std::accumulate(total.begin(), total.end(), 0.0);
  Json shares;
  for (int phase = 0; phase < phase_count; ++phase) {
    shares[phase_names[phase]] = percent(total[phase], all_ms);
  }
  return shares;
}

}  // namespace

double to_mb(std::size_t bytes) { return rounded(static_cast<double>(bytes) / (1 << 20)); }

void write_report(std::ostream& out, const Batch& batch, double wall_ms) {
  const Occupancy occupancy = batch.timeline.occupancy();
  std::string head = to_text({{"version", report_version},
                              {"onepath", ONEPATH_VERSION},
                              {"host", host_json(batch)},
                              {"params", *batch.pipeline.params},
                              {"wall_ms", rounded(wall_ms)},
                              {"phases_pct", phase_shares(batch)},
                              {"device_busy_pct", percent(occupancy.kernels, 1)},
                              {"exposed_transfer_pct", percent(occupancy.copies_alone, 1)},
                              {"transfers", transfers_json(batch)},
                              {"recommendations", Json::array()}});
  head.erase(head.rfind("\n}"));
  out << head << ",\n  \"jobs\": [";
  for (std::size_t j = 0; j < batch.jobs.size(); ++j) {
    out << (j == 0 ? "\n    " : ",\n    ")
        << to_line(job_json(batch.pipeline, batch.jobs[j], batch.records[j]));
  }
  out << "\n  ]\n}\n";
}

}  // namespace onepath::core
