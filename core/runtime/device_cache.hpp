// Keeps the inputs that jobs share on a device, for as long as there is room.
#pragma once

#include <list>
#include <mutex>

#include "values/value.hpp"

namespace onepath::core {

// Thread-safe. An entry's upload has ended, so any stream may read it.
class DeviceCache {
 public:
  Memory find(const Storage& storage);  // null if it is not here
  void insert(const Storage& storage, Memory memory);

  // Drops the least recently used entry that no job holds. False if there is none.
  bool evict();

  // Held from a miss to the insertion, so that two jobs do not both upload.
  std::mutex& filling() { return filling_; }

 private:
  struct Entry {
    std::uint64_t identity;
    Memory memory;
  };

  std::mutex filling_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // the least recently used first
};

}  // namespace onepath::core
