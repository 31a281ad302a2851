// The plugins, threads, memory and devices that a program keeps between its calls.
#pragma once

#include "engine/machine.hpp"

namespace onepath::engine {

using Words = std::vector<std::string>;

// Thread-safe. Each thing starts when it is first asked for.
class Engine {
 public:
  explicit Engine(std::filesystem::path prefix = core::Registry::own_prefix())
      : prefix_(std::move(prefix)) {}

  std::shared_ptr<const core::Registry> registry(const Words& plugin_folders);
  std::shared_ptr<Machine> machine(const std::shared_ptr<const core::Registry>& registry,
                                   const core::Settings& settings);

  // Of any registry. It lasts as long as the engine.
  const core::Backend& backend_named(const std::string& name);

  // A warning for each library that has failed to load since the last call.
  Words take_warnings();

  void release_memory();

 private:
  struct Entry {
    const core::Registry* registry;
    core::Settings settings;
    std::shared_ptr<Machine> machine;
  };

  const std::filesystem::path prefix_;
  std::mutex mutex_;
  std::map<std::vector<std::filesystem::path>, std::shared_ptr<const core::Registry>> registries_;
  std::vector<Entry> machines_;
  std::set<std::filesystem::path> warned_of_;
  Words warnings_;
};

}  // namespace onepath::engine
