// Lets small jobs that wait for a device go through it together.
#pragma once

#include <deque>

#include "job/chain_cache.hpp"

namespace onepath::core {

// The first job in line waits for a stream, and then takes along all who have queued up behind it.
// So no job waits for company, and groups form only where the device is what holds the batch back.
// Thread-safe. All of its jobs are of one pipeline.
class Convoy {
 public:
  static constexpr std::size_t most_jobs = 32;
  static constexpr std::size_t most_bytes_each = std::size_t{4} << 20;
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  explicit Convoy(Fleet& fleet) : fleet_(fleet) {}

  // Runs the job's one pass, unless it has to go alone. A group fails without telling whose fault
  // that was; a failure that is certainly the job's is thrown.
  enum class Outcome { done, not_small, group_failed };
  Outcome run(JobPlan& plan);

 private:
  struct Member {
    enum class State { waiting, taken, done, failed };

    JobPlan& plan;
    std::size_t bytes;
    State state = State::waiting;
    std::exception_ptr failure{};
    std::condition_variable changed{};
  };

  void lead(std::size_t claim, std::size_t common, std::unique_lock<std::mutex>& lock);
  std::vector<Member*> take_group(std::size_t claim);

  Fleet& fleet_;
  ChainCache chains_;
  std::mutex mutex_;
  std::deque<Member*> line_;
};

}  // namespace onepath::core
