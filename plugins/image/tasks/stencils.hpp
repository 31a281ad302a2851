// Filters that find each sample from the samples of its channel around it.
//
// A rule works out N neighbouring samples at once: one on CUDA, and on the CPU as many as fill a
// few vectors. `window.at(i, j)` points to their N taps in column i and row j. Missing samples are
// NaN.
#pragma once

#include "tasks/border.hpp"

namespace onepath::image {

// The window of the largest must fit a multiprocessor's shared memory.
inline constexpr int largest_stencil = 81;

struct Footprint {
  ONEPATH_INLINE int left() const { return (width - 1) / 2; }
  ONEPATH_INLINE int top() const { return (height - 1) / 2; }

  int width;
  int height;
};

template <class Rule>
struct Stencil {
  View from;
  View to;
  Border border;
  Holes from_holes;
  Holes to_holes;
  Footprint footprint;
  int kept_channel;  // is only multiplied by `kept_factor`; negative if there is none
  float kept_factor;
  Rule rule;
};

struct Correlation {
  template <int N, class Window>
  ONEPATH_INLINE void operator()(const Window& window, Footprint size, float (&out)[N]) const {
    for (int n = 0; n < N; ++n) out[n] = offset;
    for (int j = 0; j < size.height; ++j) {
      for (int i = 0; i < size.width; ++i) {
        const float weight = weights[j * size.width + i];
        if (weight == 0) continue;
        const float* taps = window.at(i, j);
        for (int n = 0; n < N; ++n) out[n] = std::fma(weight, taps[n], out[n]);
      }
    }
  }

  const float* weights;
  float offset;
};

struct Gradient {
  enum class Part : int { magnitude, x, y };

  template <int N, class Window>
  ONEPATH_INLINE void operator()(const Window& window, Footprint, float (&out)[N]) const {
    for (int n = 0; n < N; ++n) {
      const auto across = [&](int j) { return window.at(2, j)[n] - window.at(0, j)[n]; };
      const auto down = [&](int i) { return window.at(i, 2)[n] - window.at(i, 0)[n]; };
      const float x = across(0) + across(2) + 2 * across(1);
      const float y = down(0) + down(2) + 2 * down(1);
      const float value = part == Part::x ? x : y;
      out[n] = part == Part::magnitude ? std::sqrt(std::fma(x, x, y * y)) : value;
      out[n] = std::isnan(window.at(1, 1)[n]) ? NAN : out[n];
    }
  }

  Part part;
};

// Every comparison with NaN fails, so a missing tap is passed over, and a missing centre stays.
struct Extreme {
  enum class Shape : int { square, disk, cross };

  ONEPATH_INLINE bool covers(int x, int y, int radius) const {
    if (shape == Shape::disk) return x * x + y * y <= radius * radius;
    return shape == Shape::square || x == 0 || y == 0;
  }

  template <int N, class Window>
  ONEPATH_INLINE void operator()(const Window& window, Footprint size, float (&out)[N]) const {
    const int radius = size.left();
    for (int n = 0; n < N; ++n) out[n] = sign * window.at(radius, radius)[n];
    for (int j = 0; j < size.height; ++j) {
      for (int i = 0; i < size.width; ++i) {
        if (!covers(i - radius, j - radius, radius)) continue;
        const float* taps = window.at(i, j);
        for (int n = 0; n < N; ++n) out[n] = sign * taps[n] > out[n] ? sign * taps[n] : out[n];
      }
    }
    for (int n = 0; n < N; ++n) out[n] *= sign;
  }

  Shape shape;
  float sign;  // 1 for the greatest, -1 for the least
};

// Unsigned integers in the order of the floats that they stand for.
ONEPATH_INLINE float float_of_key(std::uint32_t key) {
  const std::uint32_t bits = key >> 31 != 0 ? key ^ 0x80000000 : ~key;
  float value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

ONEPATH_INLINE std::uint32_t key_of_float(float value) {
  std::uint32_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits >> 31 != 0 ? ~bits : bits ^ 0x80000000;
}

// Finds it bit by bit: it is the greatest value that at most half of the taps lie below.
struct Median {
  template <int N, class Window>
  ONEPATH_INLINE void operator()(const Window& window, Footprint size, float (&out)[N]) const {
    if (size.width == 3 && !may_have_holes) return of_nine(window, out);
    int half[N];
    count(window, size, half, [](float tap, int) { return !std::isnan(tap); });
    std::uint32_t keys[N] = {};
    for (int bit = bits - 1; bit >= 0; --bit) {
      int below[N];
      for (int n = 0; n < N; ++n) out[n] = value_of(keys[n] | 1U << bit);
      count(window, size, below, [&](float tap, int n) { return tap < out[n]; });
      for (int n = 0; n < N; ++n) {
        const bool is_past_infinity = std::isnan(out[n]) && (keys[n] >> 31) != 0;
        keys[n] |= below[n] <= half[n] / 2 && !is_past_infinity ? 1U << bit : 0;
      }
    }
    const float* centre = window.at(size.left(), size.top());
    for (int n = 0; n < N; ++n) out[n] = std::isnan(centre[n]) ? NAN : value_of(keys[n]);
  }

  ONEPATH_INLINE float value_of(std::uint32_t key) const {
    return bits == 32 ? float_of_key(key) : static_cast<float>(static_cast<int>(key) + lowest);
  }

  template <int N, class Window, class Test>
  ONEPATH_INLINE static void count(const Window& window, Footprint size, int (&counts)[N],
                                   Test test) {
    for (int n = 0; n < N; ++n) counts[n] = 0;
    for (int j = 0; j < size.height; ++j) {
      for (int i = 0; i < size.width; ++i) {
        const float* taps = window.at(i, j);
        for (int n = 0; n < N; ++n) counts[n] += test(taps[n], n) ? 1 : 0;
      }
    }
  }

  // The middle one of the rows' greatest least, middle middle and least greatest.
  template <int N, class Window>
  ONEPATH_INLINE static void of_nine(const Window& window, float (&out)[N]) {
    const auto least = [](float a, float b) { return a < b ? a : b; };
    const auto greatest = [](float a, float b) { return a > b ? a : b; };
    const auto middle = [&](float a, float b, float c) {
      return greatest(least(a, b), least(greatest(a, b), c));
    };
    for (int n = 0; n < N; ++n) {
      float low = -INFINITY;
      float high = INFINITY;
      float middles[3];
      for (int j = 0; j < 3; ++j) {
        const float a = window.at(0, j)[n];
        const float b = window.at(1, j)[n];
        const float c = window.at(2, j)[n];
        low = greatest(low, least(least(a, b), c));
        high = least(high, greatest(greatest(a, b), c));
        middles[j] = middle(a, b, c);
      }
      out[n] = middle(low, middle(middles[0], middles[1], middles[2]), high);
    }
  }

  int bits;    // of a sample; 32 means float
  int lowest;  // of an integer type
  bool may_have_holes;
};

}  // namespace onepath::image
