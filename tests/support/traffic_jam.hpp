// Makes jobs queue up for a device, as they do behind a busy one.
#pragma once

#include <chrono>
#include <condition_variable>
#include <future>
#include <thread>

#include "batch/batch.hpp"

namespace onepath::test {

// Runs `batch` with all streams of `fleet` taken until every job has been read.
inline void run_after_jam(core::Batch& batch, core::Fleet& fleet) {
  struct Watcher : core::Observer {
    void on_progress(const core::Job& job, double fraction, std::uint64_t) override {
      const std::lock_guard lock(mutex);
      if (fraction > 0) started.insert(&job);
      changed.notify_all();
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::set<const core::Job*> started;
  } watcher;

  std::future<void> running;
  {
    const core::Lease streams[] = {fleet.lease(0), fleet.lease(0), fleet.lease(0)};
    running = std::async(std::launch::async, [&] { batch.run(watcher); });
    std::unique_lock lock(watcher.mutex);
    watcher.changed.wait_for(lock, std::chrono::minutes(1),
                             [&] { return watcher.started.size() == batch.jobs.size(); });
    lock.unlock();
    // Nothing tells when the last has joined the line. Tests need only most of them to have.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  running.get();
}

}  // namespace onepath::test
