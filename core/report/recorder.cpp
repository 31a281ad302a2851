#include "report/recorder.hpp"

#include <fmt/chrono.h>
#include <sys/resource.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <onepath/sdk/datum.hpp>

#include "errors.hpp"
#include "report/recommendations.hpp"
#include "report/units.hpp"

namespace onepath::core {
namespace {

HostFigures host_of(const Runtime& runtime) {
  const Attributes cpu = runtime.registry().host_backend().describe(0);
  return {.name = host_name(),
          .cpu = {to_line(cpu.to_json())},
          .threads = static_cast<std::uint64_t>(runtime.settings().threads),
          .usable_threads = from_datum<std::uint64_t>(cpu.find("threads")).value_or(1)};
}

SettingFigures settings_of(const Batch& batch, std::string shard) {
  const Settings& settings = batch.runtime.settings();
  SettingFigures figures{.backend = settings.backend,
                         .pinning = settings.optimizations.pinned_memory,
                         .tracking = batch.pipeline.profile.tracking,
                         .hot_threshold = batch.pipeline.profile.hot_threshold,
                         .shards = {std::move(shard)}};
  if (settings.jobs > 0) figures.jobs = settings.jobs;
  if (settings.device_memory) figures.device_memory_mb = in_megabytes(*settings.device_memory);
  if (settings.host_memory) figures.host_memory_mb = in_megabytes(*settings.host_memory);
  return figures;
}

double peak_memory_mb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

std::string timestamp(std::chrono::system_clock::time_point time) {
  const auto ms = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(ms / 1000), ms % 1000);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Recorder::Recorder(const Batch& batch, std::string name, std::string shard) : batch_(batch) {
  const std::chrono::milliseconds age(std::llround(steady_ms() - batch.timeline.start_ms()));
  fixed_.onepath = ONEPATH_VERSION;
  fixed_.host = host_of(batch.runtime);
  fixed_.params.text = to_line(*batch.pipeline.params);
  fixed_.pipeline = std::move(name);
  fixed_.started = timestamp(std::chrono::system_clock::now() - age);
  fixed_.settings = settings_of(batch, std::move(shard));
}

JobFigures Recorder::add(const Job& job, const JobRecord& record) {
  JobFigures figures = JobFigures::of(batch_.pipeline, job, record);
  const std::lock_guard lock(mutex_);
  tally_.add(figures);
  return figures;
}

Summary Recorder::summary(double now_ms) const {
  Summary summary = fixed_;
  summary.wall_ms = now_ms - batch_.timeline.start_ms();
  summary.host.peak_memory_mb = peak_memory_mb();
  summary.transfers = TransferFigures::of(batch_.timeline.tracker().statistics());
  summary.timeline = TimelineFigures::of(batch_.timeline.activity());
  const Occupancy::Times times = batch_.timeline.occupancy();
  summary.device_span_ms = times.span_ms;
  summary.device_busy_pct = percent(times.kernels_ms, times.span_ms);
  summary.exposed_transfer_pct = percent(times.copies_alone_ms, times.span_ms);

  const std::lock_guard lock(mutex_);
  describe_devices(summary);
  tally_.sum_up(summary);
  summary.recommendations = recommendations_for(summary, tally_);
  return summary;
}

void Recorder::describe_devices(Summary& summary) const {
  std::optional<double>& slowest_link = summary.transfers.link_gbps;
  for (const auto& entry : batch_.runtime.registry().backends()) {
    Backend& backend = *entry.second;
    if (!backend.has_own_memory()) continue;
    for (const int index : batch_.runtime.fleet(backend).used_devices()) {
      const auto known = devices_.try_emplace({&backend, index});
      Attributes& properties = known.first->second;
      if (known.second) guarded([&] { properties = backend.describe(index); });  // it may be lost
      Json device{{"backend", entry.first}, {"device", index}};
      device.update(properties.to_json());
      summary.host.devices.push_back({to_line(device)});
      if (const Json link = device.value("link_gbps", Json()); link.is_number() && link > 0) {
        slowest_link = std::min(link.get<double>(), slowest_link.value_or(HUGE_VAL));
      }
    }
  }
  if (batch_.pipeline.profile.link_gbps) slowest_link = batch_.pipeline.profile.link_gbps;
}

}  // namespace onepath::core
