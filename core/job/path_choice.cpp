#include "job/path_choice.hpp"

#include <fmt/core.h>

#include "errors.hpp"

namespace onepath::core {
namespace {

Path on_cpu(const JobPlan& plan, std::string reason) {
  return {&plan.context().registry.host_backend(), 0, std::move(reason)};
}

// Throws, with the reason, unless every compute step can run there. May load plugins' other halves.
void require_kernels(const JobPlan& plan, const Backend& backend) {
  for (const Call* call : plan.calls(Role::compute)) {
    const auto& ruled_out = call->needs().ruled_out;
    if (const auto found = ruled_out.find(backend.flavour()); found != ruled_out.end()) {
      throw Error(fmt::format("{} cannot run on {}: {}", call->step().label(), backend.name(),
                              found->second));
    }
    call->step().op->kernel(backend.flavour());
  }
}

// The device starts while the input is read, so only the rest of its start-up is lost.
double seconds_on(const JobPlan& plan, const Backend& backend, std::size_t jobs_left) {
  const double startup = backend.is_started() ? 0 : backend.table().startup_seconds;
  const double waiting = std::max(0.0, startup - plan.seconds(Role::reader, host_flavour));
  const auto bytes =
      static_cast<double>(total_bytes(plan.uploads()) + total_bytes(plan.downloads()));
  const double rate = backend.transfer().bytes_per_second;
  return waiting / static_cast<double>(jobs_left) + (rate > 0 ? bytes / rate : 0) +
         plan.seconds(Role::compute, backend.flavour());
}

Path consider(const JobPlan& plan, Backend& backend, std::size_t jobs_left) {
  std::string reason = backend.name() + " stands in for the GPU";
  if (!backend.preferred()) {
    const double there = seconds_on(plan, backend, jobs_left);
    const double here = plan.seconds(Role::compute, host_flavour);
    reason =
        fmt::format("estimated {:.0f} ms on {} with start-up and transfers, {:.0f} ms on the CPU",
                    there * 1e3, backend.name(), here * 1e3);
    // Whether there is a GPU at all is not known here, since asking would start it.
    if (there >= here)
      return on_cpu(plan, "too small to gain from a GPU, if there is one: " + reason);
  }
  try {
    require_kernels(plan, backend);
  } catch (const Error& error) {
    return on_cpu(plan, error.what());
  }
  return {&backend, plan.context().settings.device, reason};
}

std::string megabytes(std::size_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / (1 << 20));
}

}  // namespace

Path propose_path(const JobPlan& plan, std::size_t jobs_left) {
  const JobContext& context = plan.context();
  if (context.settings.backend != "auto") {
    Backend& named = context.registry.backend_named(context.settings.backend);
    require_kernels(plan, named);
    return {&named, named.has_own_memory() ? context.settings.device : 0, "asked for by name"};
  }
  if (plan.calls(Role::compute).empty()) return on_cpu(plan, "no step computes");

  Path path = on_cpu(plan, "no GPU backend is installed");
  const Backend* cpu = path.backend;
  for (const auto& [name, backend] : context.registry.backends()) {
    if (backend.get() == cpu || backend->on_request()) continue;
    if (backend->preferred()) return consider(plan, *backend, jobs_left);
    if (path.backend == cpu) path = consider(plan, *backend, jobs_left);
  }
  return path;
}

Path confirm_path(const JobPlan& plan, Path proposed) {
  Backend& backend = *proposed.backend;
  if (!backend.has_own_memory()) return proposed;
  const Settings& settings = plan.context().settings;
  std::string obstacle;
  try {
    backend.stream(proposed.device);
    const std::size_t room =
        std::min(backend.free_memory(proposed.device), settings.device_memory.value_or(SIZE_MAX));
    if (plan.device_bytes() <= room) return proposed;
    obstacle = fmt::format("the job needs {} on {}, which has {} to give",
                           megabytes(plan.device_bytes()), backend.name(), megabytes(room));
  } catch (const Error& error) {
    obstacle = fmt::format("{} is unavailable: {}", backend.name(), error.what());
  }
  if (settings.backend != "auto") throw Error(obstacle + "; --backend auto would use the CPU");
  return on_cpu(plan, obstacle);
}

}  // namespace onepath::core
