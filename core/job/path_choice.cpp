#include "job/path_choice.hpp"

#include <fmt/core.h>

#include "errors.hpp"
#include "job/cut_job.hpp"
#include "values/megabytes.hpp"

namespace onepath::core {
namespace {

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
  path.estimates["cpu"] = estimate_on_cpu(plan);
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

std::size_t host_bytes(const JobPlan& plan, const Path& path) {
  const std::size_t room = plan.context().runtime.fleet(*path.backend).likely_room();
  return host_bytes(plan, path.is_device() ? std::optional(room) : std::nullopt);
}

}  // namespace onepath::core
