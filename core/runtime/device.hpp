// One device while it is in use: its memory, its cache, its clock and the order of its work.
#pragma once

#include <array>

#include "runtime/device_cache.hpp"
#include "runtime/pool.hpp"
#include "runtime/timeline.hpp"

namespace onepath::core {

// Smaller buffers lie side by side in one block, so that one copy moves them all.
inline constexpr std::size_t small_buffer_bytes = std::size_t{2} << 20;
inline constexpr std::size_t buffer_alignment = 256;

// Thread-safe. A backend whose memory is the host's has one too, over the host's pool.
class Device {
 public:
  // Streams take turns at each activity: while a Turn lasts, what its stream queues comes after
  // that of the Turn before. So the first job is never slowed by the next, and times are its own.
  class Turn {
   public:
    Turn(Device& device, Activity activity, const Stream& stream);
    Event end();  // marks the end of this stream's part, and lets the next one go on

   private:
    const Stream& stream_;
    std::unique_lock<std::mutex> lock_;
    std::optional<Event>& last_;
  };

  Device(Backend& backend, int index, std::shared_ptr<Pool> pool, const Stream& stream);

  Backend& backend() const { return backend_; }
  int index() const { return index_; }
  bool is_host() const { return !backend_.has_own_memory(); }
  Pool& pool() const { return *pool_; }
  DeviceCache& cache() { return cache_; }

  // As Pool::take, but the cache gives way too.
  Memory allocate(std::size_t bytes, const Stream* stream = nullptr);
  std::vector<Memory> allocate_together(std::span<const std::size_t> sizes,
                                        const Stream* stream = nullptr);
  static std::size_t footprint(std::span<const std::size_t> sizes);  // of allocate_together

  // When an event passed, on the scale of steady_ms. Its stream must have been synchronized.
  double time_of(const Event& event);

 private:
  struct Queue {
    std::mutex mutex;
    std::optional<Event> last;
  };

  Backend& backend_;
  const int index_;
  const std::shared_ptr<Pool> pool_;
  DeviceCache cache_;
  std::array<Queue, 3> queues_;

  std::mutex clock_mutex_;
  Event origin_;
  double origin_ms_ = 0;
};

}  // namespace onepath::core
