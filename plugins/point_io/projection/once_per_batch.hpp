// What is costly to make, and the same for all jobs of a batch.
#pragma once

#include <onepath/sdk.hpp>

#include <exception>
#include <memory>
#include <mutex>
#include <string>

namespace onepath::points {

// `make` gives a unique_ptr<T>. If it throws, every job gets that error. The key must imply T.
template <class T, class Make>
T& once_per_batch(const Call& call, const std::string& key, Make make) {
  struct Slot {
    explicit Slot(const Call&) {}
    std::mutex mutex;
    std::unique_ptr<T> made;
    std::exception_ptr failure;
  };
  auto& slot = call.batch_state<Slot>(key.c_str());
  const std::lock_guard lock(slot.mutex);
  if (!slot.made && !slot.failure) {
    try {
      slot.made = make();
    } catch (...) {
      slot.failure = std::current_exception();
    }
  }
  if (slot.failure) std::rethrow_exception(slot.failure);
  return *slot.made;
}

}  // namespace onepath::points
