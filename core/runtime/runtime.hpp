// All that lasts from one job, and one batch, to the next: threads, memory and devices.
#pragma once

#include "modules/registry.hpp"
#include "runtime/crew.hpp"
#include "runtime/fleet.hpp"
#include "runtime/memory_gate.hpp"

namespace onepath::core {

// Thread-safe. Threads and devices start when they are first needed.
class Runtime {
 public:
  // Throws BackendUnavailable if a named backend cannot be used.
  Runtime(const Registry& registry, Settings settings);

  const Registry& registry() const { return registry_; }
  const Settings& settings() const { return settings_; }  // with the thread count filled in
  std::size_t host_limit() const { return host_limit_; }

  MemoryGate& memory_gate() { return memory_gate_; }
  Crew& crew() { return crew_; }
  Pool& host_pool() const { return *host_pool_; }
  Fleet& fleet(const Backend& backend) { return fleets_.at(&backend); }
  Fleet& host_fleet() { return fleet(registry_.host_backend()); }

 private:
  const Registry& registry_;
  const Settings settings_;
  const std::size_t host_limit_;
  MemoryGate memory_gate_{host_limit_};
  Crew crew_;
  const std::shared_ptr<Pool> host_pool_;
  std::map<const Backend*, Fleet> fleets_;
};

}  // namespace onepath::core
