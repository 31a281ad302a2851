// 8-bit samples, four at a time. Conversion instructions have a fraction of the throughput of
// arithmetic, so these go by way of 2^23, next to which a float's low bits are an integer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace onepath::image {

inline constexpr float byte_bias = 0x1p23f;

__device__ inline float biased_byte(std::uint32_t word, int index) {
  return __uint_as_float(__byte_perm(word, __float_as_uint(byte_bias), 0x7650 + index));
}

__device__ inline float byte_of(std::uint32_t word, int index) {
  return biased_byte(word, index) - byte_bias;
}

// Rounds a value from 0 to 255 half to even. The result is in the lowest byte.
__device__ inline std::uint32_t nearest_byte(float value) {
  return __float_as_uint(value + byte_bias);
}

__device__ inline std::uint32_t clamped_byte(float value) {
  return nearest_byte(fminf(fmaxf(value, 0), 255));
}

// Of their lowest bytes.
__device__ inline std::uint32_t word_of(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                                        std::uint32_t d) {
  return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
}

__device__ inline int misalignment(const std::byte* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % 4);
}

// `count` bytes, at most 8, from any address. It touches only the aligned words that hold them, and
// the result's other bytes are arbitrary.
__device__ inline uint2 load_bytes(const std::byte* address, int count) {
  const int skipped = misalignment(address);
  const auto* words = reinterpret_cast<const std::uint32_t*>(address - skipped);
  const std::uint32_t first = __ldg(words);
  const std::uint32_t second = skipped + count > 4 ? __ldg(words + 1) : 0;
  const std::uint32_t third = count > 5 && skipped + count > 8 ? __ldg(words + 2) : 0;
  return {__funnelshift_r(first, second, 8 * skipped), __funnelshift_r(second, third, 8 * skipped)};
}

// The first `count` bytes of a word, to any address.
__device__ inline void store_bytes(std::byte* address, std::uint32_t word, int count) {
  if (count >= 4 && misalignment(address) == 0) {
    *reinterpret_cast<std::uint32_t*>(address) = word;
    return;
  }
  for (int i = 0; i < 4; ++i) {
    if (i < count) address[i] = static_cast<std::byte>(word >> 8 * i);
  }
}

}  // namespace onepath::image
