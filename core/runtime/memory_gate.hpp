// Holds the jobs of all batches that share a runtime, together, to its limit of host memory.
#pragma once

#include <condition_variable>
#include <mutex>

namespace onepath::core {

// Thread-safe. What is larger than the limit passes when nothing else is inside.
class MemoryGate {
 public:
  explicit MemoryGate(std::size_t limit) : limit_(limit) {}

  void enter(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return inside_ == 0 || inside_ + bytes <= limit_; });
    inside_ += bytes;
  }

  // It does not wait. A job leaves by changing to 0.
  void change(std::size_t from, std::size_t to) {
    const std::lock_guard lock(mutex_);
    inside_ += to - from;
    has_room_.notify_all();
  }

 private:
  const std::size_t limit_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::size_t inside_ = 0;
};

}  // namespace onepath::core
