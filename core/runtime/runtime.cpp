#include "runtime/runtime.hpp"

#include <fmt/core.h>

#include <onepath/sdk/datum.hpp>

#include "errors.hpp"

namespace onepath::core {
namespace {

void require(const Registry& registry, const std::string& name, const std::vector<int>& devices) {
  try {
    Backend& backend = registry.backend_named(name);
    const bool are_named = backend.has_own_memory() && !devices.empty();
    for (const int device : are_named ? devices : std::vector{0}) backend.require_device(device);
  } catch (const Error& error) {
    throw BackendUnavailable(
        fmt::format("the backend '{}' is unavailable: {}", name, error.what()));
  }
}

Settings resolved(const Registry& registry, Settings settings) {
  require(registry, "cpu", {});
  if (settings.backend != "auto") require(registry, settings.backend, settings.devices);
  if (settings.threads == 0) {
    settings.threads =
        from_datum<int>(registry.host_backend().describe(0).find("threads")).value_or(1);
  }
  return settings;
}

}  // namespace

Runtime::Runtime(const Registry& registry, Settings settings)
    : registry_(registry),
      settings_(resolved(registry, std::move(settings))),
      host_limit_(settings_.host_memory.value_or(registry.host_backend().free_memory(0) / 4 * 3)),
      crew_(registry.host_backend(), settings_.threads),
      host_pool_(std::make_shared<Pool>(registry.host_backend(), 0, host_limit_)) {
  for (const auto& entry : registry.backends()) {
    fleets_.try_emplace(entry.second.get(), *entry.second, settings_, host_pool_);
  }
}

}  // namespace onepath::core
