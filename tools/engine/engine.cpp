#include "engine/engine.hpp"

#include <fmt/core.h>

#include "errors.hpp"

namespace onepath::engine {

std::shared_ptr<const core::Registry> Engine::registry(const Words& plugin_folders) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& folder : plugin_folders) {
    folders.push_back(std::filesystem::absolute(folder));
  }
  const std::lock_guard lock(mutex_);
  if (const auto found = registries_.find(folders); found != registries_.end())
    return found->second;
  auto loaded = std::make_shared<const core::Registry>(folders, prefix_);
  for (const auto& [file, reason] : loaded->problems()) {
    if (!warned_of_.insert(file).second) continue;
    warnings_.push_back(fmt::format("ignoring {}: {}", file.string(), reason));
  }
  return registries_[folders] = loaded;
}

std::shared_ptr<Machine> Engine::machine(const std::shared_ptr<const core::Registry>& registry,
                                         const core::Settings& settings) {
  std::unique_lock lock(mutex_);
  for (const Entry& entry : machines_) {
    if (entry.registry == registry.get() && entry.settings == settings) return entry.machine;
  }
  std::shared_ptr<Machine> made = Machine::make(registry, settings);
  machines_.push_back({registry.get(), settings, made});
  lock.unlock();
  release_memory();  // or else the pools of options that are no longer used would add up
  return made;
}

const core::Backend& Engine::backend_named(const std::string& name) {
  {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : registries_) {
      if (entry.second->backends().contains(name)) return entry.second->backend_named(name);
    }
  }
  return registry({})->backend_named(name);
}

Words Engine::take_warnings() {
  const std::lock_guard lock(mutex_);
  return std::exchange(warnings_, {});
}

// On a thread of its own, so that the caller's current device stays as it is.
void Engine::release_memory() {
  std::unique_lock lock(mutex_);
  const std::vector<Entry> machines = machines_;
  lock.unlock();
  std::async(std::launch::async, [&] {
    for (const Entry& entry : machines) entry.machine->release_memory();
  }).get();
}

}  // namespace onepath::engine
