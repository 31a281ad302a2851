#include "runtime/device_cache.hpp"

#include <algorithm>

namespace onepath::core {

Memory DeviceCache::find(const Storage& storage) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return entry.identity == storage.identity;
  });
  if (found == entries_.end()) return nullptr;
  entries_.splice(entries_.end(), entries_, found);
  return found->memory;
}

void DeviceCache::insert(const Storage& storage, Memory memory) {
  const std::lock_guard lock(mutex_);
  entries_.push_back({storage.identity, std::move(memory)});
}

bool DeviceCache::evict() {
  const std::lock_guard lock(mutex_);
  const auto unused = std::find_if(entries_.begin(), entries_.end(), [](const Entry& entry) {
    return entry.memory.use_count() == 1;
  });
  if (unused == entries_.end()) return false;
  entries_.erase(unused);
  return true;
}

}  // namespace onepath::core
