#include "job/workspace.hpp"

#include <algorithm>

namespace onepath::core {

Workspace::~Workspace() { count(-bytes_); }

void Workspace::count(std::ptrdiff_t bytes) {
  bytes_ += bytes;
  if (!device_.is_host()) log_.hold_device_bytes(device_.index(), bytes);
}

Memory Workspace::memory_of(const Storage& storage) const {
  if (device_.is_host()) return storage.host;
  const Resident& resident = storage.resident;
  if (resident.backend == &device_.backend() && resident.device == device_.index()) {
    return resident.memory;
  }
  const std::lock_guard lock(mutex_);
  const auto found = placed_.find(storage.identity);
  return found == placed_.end() ? nullptr : found->second;
}

void Workspace::place(Storage& storage, Memory memory) {
  const std::lock_guard lock(mutex_);
  (device_.is_host() ? storage.host : placed_[storage.identity]) = std::move(memory);
  count(static_cast<std::ptrdiff_t>(storage.bytes));
}

void Workspace::release(const Storage& storage) {
  const std::lock_guard lock(mutex_);
  if (placed_.erase(storage.identity) > 0) count(-static_cast<std::ptrdiff_t>(storage.bytes));
  std::erase_if(derived_, [&](const auto& entry) {
    const std::vector<std::uint64_t>& sources = entry.second.sources;
    if (std::find(sources.begin(), sources.end(), storage.identity) == sources.end()) return false;
    count(-static_cast<std::ptrdiff_t>(entry.second.held.bytes));
    return true;
  });
}

void Workspace::reserve(const Derivation& derivation) {
  const std::lock_guard lock(mutex_);
  if (derived_.contains(derivation.key)) return;
  Held held{device_.allocate(derivation.bytes), derivation.bytes};
  derived_[derivation.key] = {std::move(held), derivation.sources};
  count(static_cast<std::ptrdiff_t>(derivation.bytes));
}

std::pair<void*, bool> Workspace::use(const Derivation& derivation) {
  const std::lock_guard lock(mutex_);
  Derived& derived = derived_.at(derivation.key);
  return {derived.held.memory.get(), std::exchange(derived.is_filled, true)};
}

void* Workspace::scratch(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  scratch_.push_back({device_.allocate(bytes), bytes});
  count(static_cast<std::ptrdiff_t>(bytes));
  return scratch_.back().memory.get();
}

void Workspace::release_scratch() {
  const std::lock_guard lock(mutex_);
  for (const Held& held : scratch_) count(-static_cast<std::ptrdiff_t>(held.bytes));
  scratch_.clear();
}

}  // namespace onepath::core
