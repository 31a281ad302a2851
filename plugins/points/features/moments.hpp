// The sums from which a neighbourhood's covariance follows. They are exact integers, taken relative
// to the query, so neither the order of the neighbours nor the path can change a bit of a result.
#pragma once

#include <cmath>
#include <span>

#include "search/grid.hpp"

namespace onepath::points {

__extension__ using Int128 = __int128;

// The sums of x, y, z, xx, xy, xz, yy, yz and zz, in grid steps.
inline constexpr int moment_count = 9;

struct Neighborhood {
  double count;
  double farthest_squared;  // in units; only set if the distance is wanted
  double sums[moment_count];
  double distance_sum;  // of `summable_distance`; only set if it is wanted
};

// Rounded to 2^-16 units, so that a sum of these below 2^37 is exact, in whatever order.
inline constexpr double distance_steps = 0x1p16;
ONEPATH_INLINE double summable_distance(double squared) {
  return std::rint(std::sqrt(squared) * distance_steps) / distance_steps;
}

// Int128 holds any neighbourhood. int64_t and double need offsets below 2^31, and sums that fit.
template <class Sum>
struct Moments {
  ONEPATH_INLINE void add(const Point& point, const Point& query) { add(point, query, Sum{1}); }

  ONEPATH_INLINE void add(const Point& point, const Point& query, Sum copies) {
    Sum offset[3];
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t apart = std::int64_t{point.at[axis]} - query.at[axis];
      offset[axis] = sizeof(Sum) == 8 ? static_cast<std::int32_t>(apart) : apart;
    }
    int next = 3;
    for (int a = 0; a < 3; ++a) {
      sums[a] += offset[a] * copies;
      for (int b = a; b < 3; ++b) sums[next++] += offset[a] * offset[b] * copies;
    }
  }

  ONEPATH_INLINE bool all_at_query() const { return (sums[3] | sums[6] | sums[8]) == 0; }

  ONEPATH_INLINE Neighborhood finish(double count, double farthest_squared,
                                     double distance_sum = 0) const {
    Neighborhood result{count, farthest_squared, {}, distance_sum};
    for (int i = 0; i < moment_count; ++i) result.sums[i] = to_double(sums[i]);
    return result;
  }

  static ONEPATH_INLINE double to_double(std::int64_t sum) { return static_cast<double>(sum); }

  // Spelled out, so that both compilers round alike. It agrees with the above where both apply.
  static ONEPATH_INLINE double to_double(Int128 sum) {
    const Int128 size = sum < 0 ? -sum : sum;
    const double rounded = static_cast<double>(static_cast<std::uint64_t>(size >> 64)) * 0x1p64 +
                           static_cast<double>(static_cast<std::uint64_t>(size));
    return sum < 0 ? -rounded : rounded;
  }

  Sum sums[moment_count] = {};
};

inline Neighborhood sum_up(const Point* points, const Point& query,
                           std::span<const Neighbor> neighbors) {
  Moments<Int128> moments;
  double farthest = 0;
  double distance_sum = 0;
  for (const Neighbor& neighbor : neighbors) {
    distance_sum += summable_distance(neighbor.squared);
    moments.add(points[neighbor.place], query);
    farthest = std::max(farthest, neighbor.squared);
  }
  return moments.finish(static_cast<double>(neighbors.size()), farthest, distance_sum);
}

}  // namespace onepath::points
