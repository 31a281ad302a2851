// One device while it is in use: its memory, its cache, its clock and the order of its work.
#pragma once

#include <set>

#include "profile/timeline.hpp"
#include "runtime/device_cache.hpp"
#include "runtime/pool.hpp"

namespace onepath::core {

// Smaller buffers lie side by side in one block, so that one copy moves them all.
inline constexpr std::size_t small_buffer_bytes = std::size_t{2} << 20;
inline constexpr std::size_t buffer_alignment = 256;

// Thread-safe. A backend whose memory is the host's has one too, over the host's pool.
class Device {
 public:
  // Jobs' streams take turns at computing: while a Turn lasts, what its stream queues comes after
  // that of the Turn before. So the first job is never slowed by the next, and times are its own.
  class Turn {
   public:
    Turn(Device& device, const Stream& stream);
    void end();  // lets the next one go on

   private:
    Device& device_;
    const Stream& stream_;
    std::unique_lock<std::mutex> lock_;
  };

  // All copies in one direction share a stream that does nothing else. On a stream that has last
  // downloaded, even an event waits for the copy engine, and so for another job's download.
  struct CopyStream {
    CopyStream(Backend& backend, int device, const char* purpose)
        : stream(backend, device, purpose) {}

    const Stream stream;
    std::mutex queuing;
  };

  Device(Backend& backend, int index, std::shared_ptr<Pool> pool);

  Backend& backend() const { return backend_; }
  int index() const { return index_; }
  bool is_host() const { return !backend_.has_own_memory(); }
  Pool& pool() const { return *pool_; }
  DeviceCache& cache() { return cache_; }
  CopyStream& copies(Direction direction) {
    return direction == Direction::upload ? uploads_ : downloads_;
  }

  // As Pool::take, but the cache gives way too.
  Memory allocate(std::size_t bytes, const Stream* stream = nullptr);
  // A group of jobs `is_varied` in size, so its block is rounded to a power of two: fewer sizes
  // then pile up in the pool.
  std::vector<Memory> allocate_together(std::span<const std::size_t> sizes, const Stream* stream,
                                        bool is_varied);
  static std::size_t footprint(std::span<const std::size_t> sizes);  // of allocate_together

  // Calls a plugin's loader, unless it has been called for this device.
  void load_code(onepath_status (*load)(), const Stream& stream);

  // When an event passed, on the scale of steady_ms. It must have been waited for.
  double time_of(const Event& event);

 private:
  Backend& backend_;
  const int index_;
  const std::shared_ptr<Pool> pool_;
  DeviceCache cache_;
  CopyStream uploads_;
  CopyStream downloads_;

  std::mutex code_mutex_;
  std::set<onepath_status (*)()> loaded_code_;

  std::mutex turn_mutex_;
  std::optional<Event> last_turn_;

  std::mutex clock_mutex_;
  Event origin_;
  double origin_ms_ = 0;
};

}  // namespace onepath::core
