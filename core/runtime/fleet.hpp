// The devices of one backend: starts them, hands out their streams and memory, and retires them.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <set>

#include "runtime/device.hpp"
#include "runtime/settings.hpp"

namespace onepath::core {

class Lease;

// Thread-safe.
class Fleet {
 public:
  Fleet(Backend& backend, const Settings& settings, std::shared_ptr<Pool> host_pool);
  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;
  ~Fleet();

  Backend& backend() const { return backend_; }

  // For kernels. Three, so that one job uploads and one downloads while a third computes.
  std::size_t streams_per_device() const;

  // Starts up to `devices` in the background. Failures come up in `room` and `lease`.
  void start_soon(std::size_t devices);
  bool is_started() const;   // or about to be
  std::size_t size() const;  // the devices that can take work now
  std::set<int> used_devices() const;
  std::vector<Device*> devices() const;  // that have started

  // What is known so far, without waiting: the most memory that a lease could have, why no device
  // is left, and why some device did not start.
  std::size_t likely_room() const;
  std::optional<std::string> dead_end() const;
  std::optional<std::string> start_failure() const;

  // The most memory that one lease can have. These two wait for a first device, and throw
  // ONEPATH_UNAVAILABLE, with the reason, if none is left.
  std::size_t room();
  // Waits, first come first served, for the least busy device that has a stream and `bytes` free.
  Lease lease(std::size_t bytes);

 private:
  friend class Lease;

  struct Member {
    std::size_t limit = SIZE_MAX;
    std::unique_ptr<Device> device;
    std::vector<std::unique_ptr<Stream>> idle_streams;
    std::size_t busy_streams = 0;
    std::size_t claimed_bytes = 0;
    std::uint64_t last_lease = 0;
    bool is_lost = false;
  };

  using Lock = std::unique_lock<std::mutex>;

  std::size_t count_usable() const;
  void finish_starting();
  void require_a_device(Lock& lock);
  void start_or_wait(Lock& lock);
  Member start(int index, std::size_t sharers);
  std::size_t largest_limit() const;
  Member* least_busy(std::size_t bytes);

  Backend& backend_;
  const Settings& settings_;
  const std::shared_ptr<Pool> host_pool_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Member> members_;
  std::string problem_;  // why the last device failed
  std::optional<std::string> start_failure_;
  std::size_t wanted_ = 0;
  bool is_starting_ = false;
  bool all_tried_ = false;
  std::uint64_t tickets_ = 0;
  std::uint64_t served_ = 0;

  // Only the thread that has set `is_starting_` touches these.
  std::size_t tried_ = 0;
  std::map<int, std::size_t> free_bytes_;  // before any was taken

  std::vector<std::future<void>> starters_;
};

// A stream of one device, and a claim on some of its memory.
class Lease {
 public:
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { end(); }

  Device& device() const { return *member_.device; }

  // Between passes, a job keeps its memory and lets others have the stream, which must be idle.
  // `stream` then waits for one again.
  Stream& stream();
  void pause();
  void end();  // gives up the memory too

  // The device gets no more work. False if that was known.
  bool retire(const std::string& cause);

 private:
  friend class Fleet;
  Lease(Fleet& fleet, Fleet::Member& member, std::size_t bytes)
      : fleet_(fleet), member_(member), bytes_(bytes) {}

  Fleet& fleet_;
  Fleet::Member& member_;
  std::size_t bytes_;
  bool is_paused_ = false;
  std::unique_ptr<Stream> stream_;
};

}  // namespace onepath::core
