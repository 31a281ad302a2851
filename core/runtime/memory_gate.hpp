// Holds the jobs of all batches that share a runtime, together, to its limit of host memory.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

namespace onepath::core {

// Thread-safe. What is larger than the limit passes when nothing else is inside.
class MemoryGate {
 public:
  explicit MemoryGate(std::size_t limit) : limit_(limit) {}

  // In the order of arrival. One that `gives_up` enters at once, so as to leave.
  template <class Question>
  void enter(std::size_t bytes, const Question& gives_up) {
    std::unique_lock lock(mutex_);
    const auto place = line_.insert(line_.end(), bytes);
    const auto may_pass = [&] {
      return place == line_.begin() && (inside_ == 0 || inside_ + bytes <= limit_);
    };
    while (!has_room_.wait_for(lock, std::chrono::milliseconds(50), may_pass) && !gives_up()) {
    }
    line_.erase(place);
    inside_ += bytes;
    has_room_.notify_all();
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
  std::list<std::size_t> line_;
  std::size_t inside_ = 0;
};

}  // namespace onepath::core
