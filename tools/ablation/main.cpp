// Runs one batch, from host memory to host memory, under several sets of optimizations. It is the
// part of tools/bench that needs the core itself: no option of `onepath` turns them off.
//
// It takes an experiment as JSON, and prints for each variant a list of its runs.
#include <iostream>
#include <nlohmann/json.hpp>
#include <onepath/sdk/datum.hpp>
#include <set>

#include "batch/batch.hpp"
#include "batch/jobs.hpp"
#include "report/units.hpp"

namespace onepath::bench {
namespace {

using core::Json;

core::Settings settings_of(const Json& variant) {
  const std::set<std::string> off = variant.value("without", Json::array());
  core::Settings settings{.backend = variant.at("backend"), .devices = {0}};
  settings.optimizations = {.resident_data = !off.contains("resident_data"),
                            .device_pool = !off.contains("device_pool"),
                            .pinned_memory = !off.contains("pinned_memory"),
                            .several_streams = !off.contains("overlap"),
                            .shared_transfers = !off.contains("shared_transfers"),
                            .shared_launches = !off.contains("shared_launches"),
                            .graphs = !off.contains("graphs")};
  if (off.contains("overlap")) settings.jobs = 1;
  if (variant.contains("device_memory")) settings.device_memory = variant["device_memory"];
  return settings;
}

struct DeviceSpans : core::SpanListener {
  void on_span(const core::Span& span) override {
    if (span.stream == nullptr) return;
    const std::lock_guard lock(mutex);
    list.push_back({name_of(span.phase), span.job, span.start_ms, span.end_ms});
    if (span.phase == core::Phase::compute) compute_ms += span.ms();
  }

  std::mutex mutex;
  Json list = Json::array();
  double compute_ms = 0;
};

Json measure(core::Batch batch) {
  core::Observer silent;
  DeviceSpans spans;
  batch.timeline.listen(spans);
  const double start_ms = core::steady_ms();
  batch.run(silent);
  const double wall_ms = core::steady_ms() - start_ms;

  std::set<std::uint32_t> checksums;
  std::size_t chunks = 0;
  std::size_t replayed = 0;
  for (const core::JobRecord& record : batch.records) {
    if (record.status != core::JobRecord::Status::ok) throw Error(record.error);
    checksums.insert(
        from_datum<std::uint32_t>(record.steps.back().result.find("checksum")).value());
    chunks += record.chunks;
    replayed += record.was_replayed ? 1 : 0;
  }
  const core::Occupancy::Times times = batch.timeline.occupancy();
  return {{"wall_ms", wall_ms},
          {"compute_ms", spans.compute_ms},
          {"device_busy_pct", core::percent(times.kernels_ms, times.span_ms)},
          {"exposed_transfer_pct", core::percent(times.copies_alone_ms, times.span_ms)},
          {"chunks", chunks},
          {"replayed", replayed},
          {"uploads", batch.timeline.tracker().statistics().uploads.batches},
          {"checksums", checksums},
          {"spans", spans.list}};
}

Json run(const Json& experiment) {
  const core::Registry registry({core::Registry::own_prefix() / "lib/onepath/bench"});
  const auto pipeline = core::Pipeline::parse(experiment.at("pipeline"), registry);
  const core::JobList jobs = core::make_jobs(registry, pipeline,
                                             {{experiment.at("inputs")},
                                              experiment.at("out").get<std::string>(),
                                              core::IfExists::overwrite});
  Json results = Json::array();
  for (const Json& variant : experiment.at("variants")) {
    core::Runtime runtime(registry, settings_of(variant));
    Json& runs = results.emplace_back(Json::array());
    while (runs.size() < variant.at("runs").get<std::size_t>()) {
      runs.push_back(measure({runtime, pipeline, jobs}));
    }
  }
  return results;
}

}  // namespace
}  // namespace onepath::bench

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw onepath::Error("run it through `tools/bench ablation`");
    std::cout << onepath::bench::run(onepath::core::Json::parse(argv[1])) << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "onepath-ablation: " << error.what() << '\n';
    return 1;
  }
}
