#include "job/estimate.hpp"

namespace onepath::core {
namespace {

constexpr const char* cutting_flavour = "chunks";

double seconds_of(const JobPlan& plan, std::size_t step, const std::string& flavour) {
  const auto found = plan[step].seconds.find(flavour);
  if (found == plan[step].seconds.end()) return 0;
  const bool is_on_crew = flavour == host_flavour || flavour == cutting_flavour;
  return found->second / (is_on_crew ? plan.context().runtime.settings().threads : 1);
}

double seconds_of(const JobPlan& plan, Role role, const std::string& flavour) {
  double total = 0;
  for (const std::size_t step : plan.pipeline().steps_of(role))
    total += seconds_of(plan, step, flavour);
  return total;
}

double copied_bytes(const JobPlan& plan) {
  const StorageList uploads = without_shared(all_uploads(plan));
  return static_cast<double>(total_bytes(uploads) + total_bytes(all_downloads(plan)));
}

// Each byte that is copied is also moved on the host, row by row.
double cutting_seconds(const JobPlan& plan) {
  constexpr double bytes_per_thread_second = 1e9;
  return seconds_of(plan, Role::compute, cutting_flavour) +
         copied_bytes(plan) / bytes_per_thread_second / plan.context().runtime.settings().threads;
}

double library_seconds(const JobPlan& plan, const std::string& flavour) {
  std::map<std::string, double> libraries;
  for (const std::size_t step : plan.pipeline().steps_of(Role::compute)) {
    const auto found = plan[step].startup_seconds.find(flavour);
    if (found != plan[step].startup_seconds.end()) {
      libraries.insert(found->second.begin(), found->second.end());
    }
  }
  double total = 0;
  for (const auto& entry : libraries) total += entry.second;
  return total;
}

}  // namespace

Estimate estimate_on_cpu(const JobPlan& plan) {
  return {.compute = seconds_of(plan, Role::compute, host_flavour)};
}

// The device starts while the input is read, so only the rest of its start-up is lost.
Estimate estimate_on(const JobPlan& plan, const Backend& backend, std::size_t jobs_left) {
  Estimate estimate{.compute = seconds_of(plan, Role::compute, backend.flavour())};
  Runtime& runtime = plan.context().runtime;
  if (!runtime.fleet(backend).is_started()) {
    const double reading = seconds_of(plan, Role::reader, host_flavour);
    const double waiting = std::max(0.0, backend.table().startup_seconds - reading);
    const double once = waiting + library_seconds(plan, backend.flavour());
    estimate.startup = (once + backend.table().exit_seconds) / static_cast<double>(jobs_left);
  }
  if (const double rate = backend.transfer().bytes_per_second; rate > 0) {
    estimate.transfers = copied_bytes(plan) / rate;
  }
  if (backend.has_own_memory() && device_bytes(plan) > runtime.fleet(backend).likely_room()) {
    estimate.cutting = cutting_seconds(plan);
  }
  return estimate;
}

// Sizes count too, since an operator need give no estimate.
bool is_brief(const JobPlan& plan) {
  constexpr double most_seconds = 200e-6;
  constexpr std::size_t most_bytes = std::size_t{128} << 10;
  const Runtime& runtime = plan.context().runtime;
  const std::string& asked = runtime.settings().backend;
  const auto is_preferred = [](const auto& entry) { return entry.second->preferred(); };
  if (asked == "auto" ? std::ranges::any_of(runtime.registry().backends(), is_preferred)
                      : asked != "cpu") {
    return false;
  }
  double seconds = 0;
  std::size_t bytes = 0;
  for (std::size_t step = 0; step < plan.pipeline().steps.size(); ++step) {
    if (plan[step].ruled_out.contains(host_flavour)) return false;
    seconds += seconds_of(plan, step, host_flavour) * runtime.settings().threads;
    bytes += total_bytes(plan[step].writes);
  }
  return seconds <= most_seconds && bytes <= most_bytes;
}

std::vector<double> step_weights(const JobPlan& plan, const Backend& backend) {
  std::vector<double> weights;
  for (const Step& step : plan.pipeline().steps) {
    const std::string flavour = step.role() == Role::compute ? backend.flavour() : host_flavour;
    weights.push_back(std::max(1e-6, seconds_of(plan, weights.size(), flavour)));
  }
  return weights;
}

}  // namespace onepath::core
