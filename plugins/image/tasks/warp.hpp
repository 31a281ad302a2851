// Fills each pixel from a place in another image.
//
// Places are fixed-point, with 32 bits of fraction, so an affine map adds up exactly, however it is
// stepped through. All else is float32, with each fused multiply-add spelled out.
#pragma once

#include "tasks/border.hpp"
#include "tasks/weighting.hpp"

namespace onepath::image {

// Whole numbers are the centres of pixels.
struct Coordinate {
  static constexpr double farthest = 0x1p30;

  ONEPATH_INLINE static Coordinate of(double place) {
    const double near = place > -farthest ? std::min(place, +farthest) : -farthest;
    return {static_cast<std::int64_t>(std::rint(near * 0x1p32))};
  }

  ONEPATH_INLINE int floor() const { return static_cast<int>(bits >> 32); }
  ONEPATH_INLINE int nearest() const { return static_cast<int>((bits + 0x80000000LL) >> 32); }
  ONEPATH_INLINE float fraction() const {
    const std::uint32_t plus_one = static_cast<std::uint32_t>(bits) >> 9 | 0x3f800000;
    float value;
    std::memcpy(&value, &plus_one, sizeof value);
    return value - 1;
  }

  std::int64_t bits;
};

struct Place {
  Coordinate x;
  Coordinate y;
};

// From a pixel of the result to its place in the source.
struct Mapping {
  ONEPATH_INLINE Place affine_at(int x, int y) const {
    return {{steps[0] * x + steps[1] * y + steps[2]}, {steps[3] * x + steps[4] * y + steps[5]}};
  }

  ONEPATH_INLINE double depth_at(int x, int y) const {
    return matrix[6] * x + matrix[7] * y + matrix[8];
  }

  ONEPATH_INLINE Place at(int x, int y) const {
    if (is_affine) return affine_at(x, y);
    return {Coordinate::of((matrix[0] * x + matrix[1] * y + matrix[2]) / depth_at(x, y)),
            Coordinate::of((matrix[3] * x + matrix[4] * y + matrix[5]) / depth_at(x, y))};
  }

  union {
    std::int64_t steps[6];  // as a Coordinate's bits
    double matrix[9];
  };
  bool is_affine;
};

enum class Interpolation : std::uint8_t { nearest, linear, cubic };

ONEPATH_INLINE float between(float from, float to, float fraction) {
  return std::fma(fraction, to - from, from);
}

struct Linear {
  static constexpr int taps = 2;

  ONEPATH_INLINE explicit Linear(float place) : fraction(place) {}
  ONEPATH_INLINE float of(const float (&values)[taps]) const {
    return between(values[0], values[1], fraction);
  }

  float fraction;
};

// Keys' kernel with a = -0.5. It sums differences, so that a flat image stays flat.
struct Cubic {
  static constexpr int taps = 4;

  ONEPATH_INLINE explicit Cubic(float t)
      : before(-0.5f * t * (1 - t) * (1 - t)),
        next(t * std::fma(t, std::fma(-1.5f, t, 2.0f), 0.5f)),
        after(-0.5f * t * t * (1 - t)) {}
  ONEPATH_INLINE float of(const float (&values)[taps]) const {
    const float base = values[1];
    const float ends = std::fma(before, values[0] - base, after * (values[3] - base));
    return base + std::fma(next, values[2] - base, ends);
  }

  float before, next, after;
};

struct Warp {
  ONEPATH_INLINE Box box() const { return {to.x, to.y}; }

  // The case that both paths have a tuned kernel for.
  bool is_common() const {
    return to.dtype == ONEPATH_UINT8 && to.channels <= 4 && mapping.is_affine &&
           interpolation == Interpolation::linear && weighting.mode != Weighting::Mode::holes;
  }

  ONEPATH_INLINE void operator()(int x, int y) const { fill(to.at(x, y), mapping.at(x, y)); }

  ONEPATH_INLINE void fill(std::byte* pixel, Place place) const {
    if (interpolation == Interpolation::nearest) return copy(pixel, place);
    interpolation == Interpolation::linear ? interpolate<Linear>(pixel, place)
                                           : interpolate<Cubic>(pixel, place);
  }

  ONEPATH_INLINE void copy(std::byte* pixel, Place place) const {
    const std::byte* source = border.pixel(from, place.x.nearest(), place.y.nearest());
    with_any_type(to.dtype, [&](auto zero) {
      using T = decltype(zero);
      for (int c = 0; c < to.channels; ++c) {
        reinterpret_cast<T*>(pixel)[c] = source == nullptr ? rounded<T>(border.exact_fill(c))
                                                           : reinterpret_cast<const T*>(source)[c];
      }
    });
  }

  template <class Filter>
  ONEPATH_INLINE void interpolate(std::byte* pixel, Place place) const {
    constexpr int taps = Filter::taps;
    const Filter across(place.x.fraction());
    const Filter down(place.y.fraction());
    const std::byte* rows[taps];
    std::int64_t columns[taps];  // of their first samples; negative where the fill stands
    for (int i = 0; i < taps; ++i) {
      rows[i] = border.row(from, place.y.floor() + i + 1 - taps / 2);
      const int x = border.resolve(place.x.floor() + i + 1 - taps / 2, from.x.size);
      columns[i] = x == Border::outside ? -1 : std::int64_t{from.x.index_of(x)} * from.channels;
    }
    const auto sum_of = [&](int lane) {
      float sums[taps];
      for (int j = 0; j < taps; ++j) {
        float values[taps];
        for (int i = 0; i < taps; ++i) {
          const auto sample = [&](int c) {
            return rows[j] == nullptr || columns[i] < 0 ? border.fill(c)
                                                        : load(rows[j], columns[i] + c, from.dtype);
          };
          values[i] = weighting.lane(sample, lane);
        }
        sums[j] = across.of(values);
      }
      return down.of(sums);
    };
    for (int c = 0; c < to.channels; ++c) {
      float value = 0;
      for (int part = 0; part < (weighting.has_weight(c) ? 2 : 1); ++part) {
        const float total = sum_of(part == 0 ? c : weighting.weight_lane(c));
        value = part == 0 ? total : weighting.finish(value, total);
      }
      store(pixel, c, to.dtype, value);
    }
  }

  View from;
  View to;
  Mapping mapping;
  Border border;
  Weighting weighting;
  Interpolation interpolation;
};

}  // namespace onepath::image
