// A runtime that lasts from one call of a program to the next, and as long as any of its results.
#pragma once

#include "runtime/runtime.hpp"

namespace onepath::engine {

// Thread-safe.
class Machine : public std::enable_shared_from_this<Machine> {
 public:
  static std::shared_ptr<Machine> make(std::shared_ptr<const core::Registry> registry,
                                       const core::Settings& settings);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  core::Runtime& runtime() { return runtime_; }

  // Makes a result's memory the program's, for as long as it likes.
  void lend(core::Storage& storage);

  // Of a machine with one device: the native stream that a job's device data must be ready on.
  void* input_stream();

  // These may change the calling thread's current device.
  void make_room();  // before a run: takes back the device results that the program has let go
  void trim();       // after a run: keeps only what the next is likely to need
  void release_memory();

 private:
  Machine(std::shared_ptr<const core::Registry> registry, const core::Settings& settings);

  void reclaim(std::size_t least_bytes);
  template <class Visit>
  void for_each_pool(Visit visit);

  const std::shared_ptr<const core::Registry> registry_;
  core::Runtime runtime_;

  std::mutex mutex_;
  std::optional<void*> input_stream_;
  // Work that the program has queued, on streams that we do not know, may still read these.
  std::vector<core::Resident> returned_;
  std::size_t returned_bytes_ = 0;
};

}  // namespace onepath::engine
