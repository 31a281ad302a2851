// Works out the taps that resize one axis, in float64 and with no library function, so that both
// paths get the same.
#pragma once

#include "tasks/separable.hpp"

namespace onepath::image {

struct ResizeAxis {
  enum class Filter : int { nearest, area, linear, cubic, lanczos };

  // sin(pi x) / (pi x), for x from 0 to 3.
  ONEPATH_INLINE static double sinc(double x) {
    const double whole = std::rint(x);
    const double angle = 3.141592653589793 * (x - whole);
    double series = 1;
    for (int n = 20; n > 0; n -= 2) series = 1 - series * angle * angle / (n * (n + 1));
    if (whole == 0) return series;
    return (whole == 2 ? series : -series) * (x - whole) / x;
  }

  ONEPATH_INLINE double weight_at(double offset) const {
    const double x = std::abs(offset);
    switch (filter) {
      case Filter::linear: return x < 1 ? 1 - x : 0;
      case Filter::cubic:
        if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
        return x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
      case Filter::lanczos: return x < 3 ? sinc(x) * sinc(x / 3) : 0;
      default: return offset > -0.5 && offset <= 0.5 ? 1 : 0;
    }
  }

  ONEPATH_INLINE double step() const { return static_cast<double>(from_size) / to_size; }
  ONEPATH_INLINE double widening() const { return std::max(step(), 1.0); }  // against aliasing
  ONEPATH_INLINE double support() const {
    return widening() * (filter <= Filter::area ? 0.5 : static_cast<int>(filter) - 1);
  }

  // Pixels that stay where they are, or are only picked, keep their values exactly.
  ONEPATH_INLINE bool only_picks() const {
    return filter == Filter::nearest || from_size == to_size;
  }

  ONEPATH_INLINE int most_taps() const {
    if (only_picks()) return 1;
    return static_cast<int>(std::min<double>(2 * support() + 2, from_size));
  }

  ONEPATH_INLINE Reach reach(int place) const {
    if (only_picks()) return {static_cast<int>((2LL * place + 1) * from_size / (2LL * to_size)), 1};
    const double centre = (place + 0.5) * step();
    const auto nearest = [](double edge) { return static_cast<int>(std::floor(edge + 0.5)); };
    const int first = std::max(nearest(centre - support()), 0);
    const int end = std::min(nearest(centre + support()), from_size);
    return {first, std::max(end - first, 1)};
  }

  int from_size;
  int to_size;
  Filter filter;
};

struct ResizeTaps {
  ONEPATH_INLINE Box box() const { return {places, {0, 1, 1}}; }

  ONEPATH_INLINE void operator()(int place, int) const {
    const Reach reach = reaches[place - places.begin] = axis.reach(place);
    float* own = weights + std::int64_t{place - places.begin} * axis.most_taps();
    const double centre = (place + 0.5) * axis.step();
    const auto weight = [&](int tap) {
      return reach.count == 1
                 ? 1
                 : axis.weight_at((reach.first + tap - centre + 0.5) * (1 / axis.widening()));
    };
    double total = 0;
    for (int tap = 0; tap < reach.count; ++tap) total += weight(tap);
    for (int tap = 0; tap < reach.count; ++tap) own[tap] = static_cast<float>(weight(tap) / total);
  }

  ResizeAxis axis;
  Stretch places;
  Reach* reaches;
  float* weights;
};

}  // namespace onepath::image
