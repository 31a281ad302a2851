// The files that all jobs of a batch read, each loaded by the first job that gets to it.
#pragma once

#include "job/call.hpp"

namespace onepath::core {

// Thread-safe.
class SharedInputs {
 public:
  // The outputs of that reader. If `load` throws, the next job tries again.
  template <class Load>
  std::shared_ptr<const Planned> get(std::size_t step, Load load) {
    const std::lock_guard lock(mutex_);
    if (!loaded_.contains(step)) loaded_.emplace(step, load());
    return loaded_[step];
  }

 private:
  std::mutex mutex_;
  std::map<std::size_t, std::shared_ptr<const Planned>> loaded_;
};

}  // namespace onepath::core
