#include "kernels/random.hpp"

#include <numbers>

#include "kernels/loaders.hpp"

#ifdef __CUDACC__
#include <curand_philox4x32_x.h>
#endif

namespace onepath::array {
namespace {

struct RandomWords {
  ONEPATH_INLINE std::uint64_t pair(std::size_t number) const {
    return std::uint64_t{word[2 * number + 1]} << 32 | word[2 * number];
  }

  // One of 16 / sizeof(T) fractions in [0, 1), with all the bits that T has at 0.5.
  template <class T>
  ONEPATH_INLINE T fraction(int number) const {
    if constexpr (std::is_same_v<T, float>) {
      return static_cast<float>(word[number] >> 8) * 0x1p-24f;
    } else {
      return static_cast<double>(pair(number) >> 11) * 0x1p-53;
    }
  }

  std::uint32_t word[4];
};

ONEPATH_INLINE std::uint32_t low_word(std::uint64_t pair) { return pair & UINT32_MAX; }
ONEPATH_INLINE std::uint32_t high_word(std::uint64_t pair) { return pair >> 32; }

ONEPATH_INLINE RandomWords philox(std::uint64_t key, std::uint64_t counter) {
#ifdef __CUDA_ARCH__
  const uint4 made = curand_Philox4x32_10({low_word(counter), high_word(counter), 0, 0},
                                          {low_word(key), high_word(key)});
  return {{made.x, made.y, made.z, made.w}};
#else
  RandomWords state{{low_word(counter), high_word(counter), 0, 0}};
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * state.word[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * state.word[2];
    state = {{high_word(second) ^ state.word[1] ^ (low_word(key) + round * 0x9E3779B9),
              low_word(second),
              high_word(first) ^ state.word[3] ^ (high_word(key) + round * 0xBB67AE85),
              low_word(first)}};
  }
  return state;
#endif
}

template <class T>
void fill_uniform(const Run& run, std::uint64_t seed, T low, T high, const View& to) {
  constexpr int each = 16 / sizeof(T);
  const std::size_t count = to.bytes() / sizeof(T);
  const T last = std::nextafter(high, low);  // rounding could reach `high` itself
  T* out = to.as<T>();
  for_each(run, blocks_of(count, each), [=] ONEPATH_SHARED(std::size_t block) {
    const RandomWords words = philox(seed, block);
    for (int i = 0; i < each; ++i) {
      const T value = low + (high - low) * words.fraction<T>(i);
      if (block * each + i < count) out[block * each + i] = value < last ? value : last;
    }
  });
}

// By the method of Box and Muller.
template <class T>
void fill_normal(const Run& run, std::uint64_t seed, T mean, T deviation, const View& to) {
  constexpr int each = 16 / sizeof(T);
  constexpr T turn = 2 * std::numbers::pi_v<T>;
  const std::size_t count = to.bytes() / sizeof(T);
  T* out = to.as<T>();
  for_each(run, blocks_of(count, each), [=] ONEPATH_SHARED(std::size_t block) {
    const RandomWords words = philox(seed, block);
    for (int i = 0; i < each; i += 2) {
      const T radius = deviation * std::sqrt(-2 * std::log(1 - words.fraction<T>(i)));
      const T angle = turn * words.fraction<T>(i + 1);
      const std::size_t at = block * each + i;
      const T along = std::cos(angle);
      const T across = std::sin(angle);
      if (at < count) out[at] = mean + radius * along;
      if (at + 1 < count) out[at + 1] = mean + radius * across;
    }
  });
}

}  // namespace

void draw_uniform(const Run& run, std::uint64_t seed, double low, double high, const View& to) {
  if (numeric::part_of(to.dtype) == ONEPATH_FLOAT64) return fill_uniform(run, seed, low, high, to);
  fill_uniform(run, seed, static_cast<float>(low), static_cast<float>(high), to);
}

void draw_normal(const Run& run, std::uint64_t seed, double mean, double deviation,
                 const View& to) {
  if (numeric::part_of(to.dtype) == ONEPATH_FLOAT64) {
    return fill_normal(run, seed, mean, deviation, to);
  }
  fill_normal(run, seed, static_cast<float>(mean), static_cast<float>(deviation), to);
}

// The range times a fraction of 128 bits, so no number is favoured by more than 2^-64.
void draw_integers(const Run& run, std::uint64_t seed, std::uint64_t low, std::uint64_t most,
                   const View& to) {
  const Elements out(to);
  for_each(run, to.size(), [=] ONEPATH_SHARED(std::size_t i) {
    const RandomWords words = philox(seed, i);
    const __uint128_t range = __uint128_t{most} + 1;
    const __uint128_t product = range * words.pair(1) + (range * words.pair(0) >> 64);
    out.set(i, low + static_cast<std::uint64_t>(product >> 64));
  });
}

}  // namespace onepath::array
