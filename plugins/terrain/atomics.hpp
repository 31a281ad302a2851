// Updates of an integer that several threads share, on either path.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <atomic>
#include <cstdint>

namespace onepath::terrain {

ONEPATH_INLINE void lower_to(std::int64_t& least, std::int64_t value) {
#ifdef __CUDA_ARCH__
  atomicMin(reinterpret_cast<long long*>(&least), static_cast<long long>(value));
#else
  const std::atomic_ref<std::int64_t> shared(least);
  std::int64_t seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

// Gives the count before.
ONEPATH_INLINE std::uint32_t increment(std::uint32_t& count) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&count, 1U);
#else
  return std::atomic_ref<std::uint32_t>(count).fetch_add(1, std::memory_order_relaxed);
#endif
}

}  // namespace onepath::terrain
