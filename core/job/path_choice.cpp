#include "job/path_choice.hpp"

#include <fmt/core.h>

#include "errors.hpp"
#include "job/cut_job.hpp"
#include "values/megabytes.hpp"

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

Path moved_to_cpu(const JobPlan& plan, Path path, std::string reason) {
  path.backend = &plan.context().runtime.registry().host_backend();
  path.reason = std::move(reason);
  return path;
}

// A stand-in's estimates are the CPU's, so it is taken to need no time.
Path hindered(const JobPlan& plan, Path path, Obstacle::Kind kind, std::string reason) {
  const Estimate& there = path.estimates[path.backend->name()];
  const double here = path.estimates["cpu"].total();
  if (path.backend->preferred()) {
    path.obstacle = {kind, path.backend, 1};
  } else if (const double uncut = there.total() - there.cutting; uncut < here) {
    path.obstacle = {kind, path.backend, 1 - uncut / here};
  }
  return moved_to_cpu(plan, std::move(path), std::move(reason));
}

std::optional<std::string> objection_to(const JobPlan& plan, const Backend& backend) {
  for (const std::size_t index : plan.pipeline().steps_of(Role::compute)) {
    const auto& ruled_out = plan[index].ruled_out;
    if (const auto found = ruled_out.find(backend.flavour()); found != ruled_out.end()) {
      return fmt::format("{} cannot run on {}: {}", plan.pipeline().steps[index].label(),
                         backend.name(), found->second);
    }
  }
  return std::nullopt;
}

std::optional<std::string> objection_to_cpu(const JobPlan& plan) {
  return objection_to(plan, plan.context().runtime.registry().host_backend());
}

// Throws, with the reason, unless every compute step can run there. May load plugins' other halves,
// and their libraries.
void require_kernels(const JobPlan& plan, const Backend& backend) {
  if (const auto objection = objection_to(plan, backend)) throw Error(*objection);
  for (const std::size_t index : plan.pipeline().steps_of(Role::compute)) {
    plan.call(index).prepare(backend.flavour());
  }
}

std::string unavailable(const Backend& backend, const std::string& cause) {
  return fmt::format("{} is unavailable: {}", backend.name(), cause);
}

Path consider(const JobPlan& plan, Path path, Backend& backend) {
  if (const auto cause = plan.context().runtime.fleet(backend).dead_end()) {
    return moved_to_cpu(plan, path, unavailable(backend, *cause));
  }
  path.backend = &backend;
  path.reason = backend.name() + " stands in for the GPU";
  if (const auto objection = objection_to_cpu(plan)) {
    path.reason = *objection;
  } else if (!backend.preferred()) {
    const Estimate& there = path.estimates[backend.name()];
    const double here = path.estimates["cpu"].total();
    path.reason = fmt::format(
        "estimated {:.0f} ms on {} with start-up{} and transfers, {:.0f} ms on the CPU",
        there.total() * 1e3, backend.name(), there.cutting > 0 ? ", chunks" : "", here * 1e3);
    // Whether there is a GPU at all is not known here, since asking would start it.
    if (there.total() >= here) {
      return hindered(plan, path, Obstacle::Kind::memory,
                      "too small to gain from a GPU, if there is one: " + path.reason);
    }
  }
  try {
    require_kernels(plan, backend);
  } catch (const Error& error) {
    return hindered(plan, path, Obstacle::Kind::step, error.what());
  }
  path.obstacle.reset();  // another backend's
  return path;
}

// Throws, with the reason, if the job fits neither whole nor in chunks.
void require_room(const JobPlan& plan, const Backend& backend, std::size_t room) {
  const std::size_t bytes = device_bytes(plan);
  if (bytes <= room) return;
  try {
    CutJob::require(plan, room);
  } catch (const Error& error) {
    throw Error(fmt::format("the job needs {} on {}, which has {} to give, and cannot be cut: {}",
                            megabytes(bytes), backend.name(), megabytes(room), error.what()));
  }
}

}  // namespace

void require_cpu(const JobPlan& plan, const std::string& why_no_device) {
  if (const auto objection = objection_to_cpu(plan)) {
    throw Error(why_no_device + "; " + *objection);
  }
}

Path propose_path(const JobPlan& plan, std::size_t jobs_left) {
  const Runtime& runtime = plan.context().runtime;
  const std::string& asked = runtime.settings().backend;
  Path path = moved_to_cpu(plan, {}, "no GPU backend is installed");
  path.estimates["cpu"].compute = seconds_of(plan, Role::compute, host_flavour);
  const Backend* cpu = path.backend;
  std::vector<Backend*> others;
  for (const auto& [name, backend] : runtime.registry().backends()) {
    if (backend.get() == cpu || (backend->on_request() && name != asked)) continue;
    path.estimates[name] = estimate_on(plan, *backend, jobs_left);
    others.insert(backend->preferred() ? others.begin() : others.end(), backend.get());
  }

  if (asked != "auto") {
    path.backend = &runtime.registry().backend_named(asked);
    path.reason = "asked for by name";
    require_kernels(plan, *path.backend);
    return path;
  }
  if (plan.pipeline().steps_of(Role::compute).empty())
    return moved_to_cpu(plan, path, "no step computes");
  for (Backend* backend : others) {
    path = consider(plan, path, *backend);
    if (path.backend != cpu || backend->preferred()) break;
  }
  if (path.backend == cpu) require_cpu(plan, path.reason);
  return path;
}

Path confirm_path(const JobPlan& plan, Path proposed) {
  if (!proposed.is_device()) return proposed;
  const Backend& backend = *proposed.backend;
  Runtime& runtime = plan.context().runtime;
  try {
    require_room(plan, backend, runtime.fleet(backend).room());
    return proposed;
  } catch (const Error& error) {
    const std::string cause =
        error.status() == ONEPATH_UNAVAILABLE ? unavailable(backend, error.what()) : error.what();
    require_cpu(plan, cause);
    if (runtime.settings().backend != "auto")
      throw Error(cause + "; --backend auto would use the CPU");
    if (error.status() == ONEPATH_UNAVAILABLE)
      return moved_to_cpu(plan, std::move(proposed), cause);
    return hindered(plan, std::move(proposed), Obstacle::Kind::memory, cause);
  }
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

std::size_t host_bytes(const JobPlan& plan, const Path& path) {
  const std::size_t room = plan.context().runtime.fleet(*path.backend).likely_room();
  return host_bytes(plan, path.is_device() ? std::optional(room) : std::nullopt);
}

std::vector<double> step_weights(const JobPlan& plan, const Path& path) {
  std::vector<double> weights;
  for (const Step& step : plan.pipeline().steps) {
    const std::string flavour =
        step.role() == Role::compute ? path.backend->flavour() : host_flavour;
    weights.push_back(std::max(1e-6, seconds_of(plan, weights.size(), flavour)));
  }
  return weights;
}

}  // namespace onepath::core
