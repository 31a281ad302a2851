#include "runtime/device.hpp"

#include <bit>

#include "errors.hpp"

namespace onepath::core {
namespace {

std::size_t packed_size(std::size_t bytes) {
  return std::max<std::size_t>((bytes + buffer_alignment - 1) / buffer_alignment, 1) *
         buffer_alignment;
}

std::size_t packed_total(std::span<const std::size_t> sizes) {
  std::size_t total = 0;
  for (const std::size_t bytes : sizes) {
    if (bytes < small_buffer_bytes) total += packed_size(bytes);
  }
  return total;
}

}  // namespace

Device::Turn::Turn(Device& device, const Stream& stream)
    : device_(device), stream_(stream), lock_(device.turn_mutex_) {
  if (device.last_turn_) stream.wait(*device.last_turn_);
}

void Device::Turn::end() {
  device_.last_turn_ = stream_.record();
  lock_.unlock();
}

Device::Device(Backend& backend, int index, std::shared_ptr<Pool> pool)
    : backend_(backend),
      index_(index),
      pool_(std::move(pool)),
      uploads_(backend, index, "uploads"),
      downloads_(backend, index, "downloads"),
      origin_(uploads_.stream.record()) {
  origin_.synchronize();
  origin_ms_ = steady_ms();
}

Memory Device::allocate(std::size_t bytes, const Stream* stream) {
  while (true) {
    try {
      return pool_->take(bytes, stream);
    } catch (const Error& error) {
      if (error.status() != ONEPATH_OUT_OF_MEMORY || !cache_.evict()) throw;
    }
  }
}

std::vector<Memory> Device::allocate_together(std::span<const std::size_t> sizes,
                                              const Stream* stream, bool is_varied) {
  const std::size_t total = packed_total(sizes);
  const Memory pack =
      total == 0 ? nullptr : allocate(is_varied ? std::bit_ceil(total) : total, stream);
  auto* next = static_cast<std::byte*>(pack.get());
  std::vector<Memory> memories;
  for (const std::size_t bytes : sizes) {
    if (bytes < small_buffer_bytes) {
      memories.emplace_back(pack, next);
      next += packed_size(bytes);
    } else {
      memories.push_back(allocate(bytes, stream));
    }
  }
  return memories;
}

std::size_t Device::footprint(std::span<const std::size_t> sizes) {
  std::size_t total = packed_total(sizes);
  if (total > 0) total = Pool::block_size(total);
  for (const std::size_t bytes : sizes) {
    if (bytes >= small_buffer_bytes) total += Pool::block_size(bytes);
  }
  return total;
}

void Device::load_code(onepath_status (*load)(), const Stream& stream) {
  const std::lock_guard lock(code_mutex_);
  const auto [kept, is_new] = loaded_code_.insert(load);
  if (!is_new) return;
  const auto call = [](void* loader) -> onepath_status {
    static_cast<void>((*static_cast<decltype(load)*>(loader))());  // a kernel meets the fault again
    return ONEPATH_OK;
  };
  stream.launch(call, const_cast<decltype(load)*>(&*kept), {});
}

// Backends may measure in float32, so the origin follows the events.
double Device::time_of(const Event& event) {
  constexpr double longest_ms = 5000;
  const std::lock_guard lock(clock_mutex_);
  const double elapsed = event.ms_since(origin_);
  const double time = origin_ms_ + elapsed;
  if (elapsed > longest_ms) {
    origin_ = event;
    origin_ms_ = time;
  }
  return time;
}

}  // namespace onepath::core
