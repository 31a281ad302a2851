// 8-bit samples, four at a time. Conversion instructions have a fraction of the throughput of
// arithmetic, so these go by way of 2^23, next to which a float's low bits are an integer.
#pragma once

#include <cstddef>
#include <cstdint>

namespace onepath::image {

inline constexpr float byte_bias = 0x1p23f;

// Its bits. An instruction takes only one constant, so the compiler must keep these in a register.
static __constant__ std::uint32_t byte_bias_bits = 0x4b000000;

__device__ inline float biased_byte(std::uint32_t word, int index) {
  return __uint_as_float(__byte_perm(word, byte_bias_bits, 0x7650 + index));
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

// 4 * `count` bytes from any address, through the aligned words that hold them. The three bytes
// after them must be the same buffer's.
template <int count>
class Words {
 public:
  Words() = default;
  __device__ explicit Words(const std::byte* address)
      : Words(address - misalignment(address), misalignment(address)) {}

  __device__ Words(const std::byte* aligned, int skipped) : skipped_(skipped) {
    const auto* words = reinterpret_cast<const std::uint32_t*>(aligned);
    for (int i = 0; i <= count; ++i) held_[i] = i < count || skipped > 0 ? __ldg(words + i) : 0;
  }

  __device__ std::uint32_t operator[](int i) const {
    return __funnelshift_r(held_[i], held_[i + 1], 8 * skipped_);
  }

 private:
  int skipped_;
  std::uint32_t held_[count + 1];
};

__device__ inline std::uint32_t load_word(const std::byte* address) { return Words<1>(address)[0]; }

// At most four, one by one.
__device__ inline std::uint32_t load_bytes(const std::byte* address, int count) {
  std::uint32_t word = 0;
  for (int i = 0; i < count; ++i) word |= std::to_integer<std::uint32_t>(address[i]) << 8 * i;
  return word;
}

// The lowest bytes of the first `count` samples, or of all, to any address.
template <int most>
__device__ void store_samples(std::byte* address, const std::uint32_t (&samples)[most], int count) {
  if (count >= most && misalignment(address) == 0) {
#pragma unroll
    for (int i = 0; i < most; i += 4) {
      *reinterpret_cast<std::uint32_t*>(address + i) =
          word_of(samples[i], samples[i + 1], samples[i + 2], samples[i + 3]);
    }
    return;
  }
#pragma unroll
  for (int i = 0; i < most; ++i) {
    if (i < count) address[i] = static_cast<std::byte>(samples[i]);
  }
}

}  // namespace onepath::image
