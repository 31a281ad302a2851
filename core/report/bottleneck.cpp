#include "report/bottleneck.hpp"

#include <algorithm>

#include "report/units.hpp"

namespace onepath::core {
namespace {

double host_lanes_of(const Summary& summary, const Tally& tally) {
  const double in_flight = tally.jobs_ms > 0
                               ? ratio(tally.jobs_ms, tally.last_end_ms - tally.first_start_ms)
                               : ratio(tally.totals.phases_ms.sum(), summary.wall_ms);
  return std::max(1.0, std::min(in_flight, static_cast<double>(summary.host.threads)));
}

std::string slowest_step_of(const Summary& summary, std::string_view phase) {
  const StepTotals* slowest = nullptr;
  for (const StepTotals& step : summary.steps) {
    if (name_of(step.phase) == phase && (slowest == nullptr || step.ms > slowest->ms))
      slowest = &step;
  }
  return slowest == nullptr ? "" : slowest->label();
}

}  // namespace

Load::Load(const Summary& summary, const Tally& tally)
    : host_lanes(host_lanes_of(summary, tally)),
      devices(static_cast<double>(std::max<std::size_t>(summary.host.devices.size(), 1))),
      read(on_host(tally.totals.phases_ms[Phase::read])),
      host_compute(on_host(tally.totals.phases_ms[Phase::compute] - tally.device_compute_ms)),
      cutting(on_host(tally.cut.ms)),
      write(on_host(tally.totals.phases_ms[Phase::write])),
      upload(
          on_devices(std::max(tally.totals.phases_ms[Phase::upload], summary.transfers.upload_ms))),
      device_compute(on_devices(tally.device_compute_ms)),
      download(on_devices(tally.totals.phases_ms[Phase::download])) {
  // Pieces are filled side by side, and beside the other work. Only the rest of the run is theirs.
  const double rest = summary.wall_ms - std::max(read + host_compute + write, device_compute);
  cutting = std::min(cutting, std::max(rest, 0.0));
}

// The host's phases take turns on the same threads, so they stand together against the device's.
std::optional<Bottleneck> bottleneck_of(const Summary& summary, const Load& load) {
  if (load.one_after_another() <= 0) return std::nullopt;
  using Part = std::pair<double, const char*>;
  const auto is_less = [](Part a, Part b) { return a.first < b.first; };
  const Part on_host = std::max<Part>({{load.read, "read"},
                                       {load.host_compute, "compute"},
                                       {load.cutting, "cutting"},
                                       {load.write, "write"}},
                                      is_less);
  const Part on_device = std::max<Part>(
      {{load.upload, "upload"}, {load.device_compute, "compute"}, {load.download, "download"}},
      is_less);
  const bool is_serial = load.one_after_another() <= summary.wall_ms;
  const Part busiest =
      (is_serial ? on_host.first : load.host()) >= on_device.first ? on_host : on_device;
  const auto [ms, phase] =
      std::max<Part>(busiest, {summary.wall_ms - load.one_after_another(), "other"}, is_less);
  return Bottleneck{phase, slowest_step_of(summary, phase),
                    std::min(100.0, percent(ms, summary.wall_ms))};
}

}  // namespace onepath::core
