// What one job, or one chunk of it, holds on the device that it runs on.
#pragma once

#include <map>

#include "job/job_log.hpp"

namespace onepath::core {

// Data that steps share because it follows from the same buffers.
struct Derivation {
  std::string name;
  std::vector<std::uint64_t> sources;  // the identities of those buffers' storages
  std::string key;                     // the name, and the buffers' exact layouts
  std::size_t bytes;
};

// Thread-safe, since a kernel may allocate on its stream's thread. No queued work may still use
// what is released. Where the device's memory is the host's, the storages hold their own.
class Workspace {
 public:
  Workspace(JobLog& log, Device& device) : log_(log), device_(device) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  Device& device() const { return device_; }

  Memory memory_of(const Storage& storage) const;  // null if it is not here
  void place(Storage& storage, Memory memory);
  void allocate(Storage& storage) { place(storage, device_.allocate(storage.bytes)); }
  void release(const Storage& storage);  // and all that was derived from it

  void reserve(const Derivation& derivation);
  // Its memory, and whether a kernel has asked for that before.
  std::pair<void*, bool> use(const Derivation& derivation);

  // Beyond what the plan reserved.
  void* scratch(std::size_t bytes);
  void release_scratch();

 private:
  struct Held {
    Memory memory;
    std::size_t bytes;
  };

  struct Derived {
    Held held;
    std::vector<std::uint64_t> sources;
    bool is_filled = false;
  };

  void count(std::ptrdiff_t bytes);

  JobLog& log_;
  Device& device_;
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Memory> placed_;
  std::map<std::string, Derived> derived_;
  std::vector<Held> scratch_;
  std::ptrdiff_t bytes_ = 0;
};

}  // namespace onepath::core
