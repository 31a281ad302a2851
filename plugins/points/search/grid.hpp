// Points on a file's integer grid, and the distance by which all searches order them.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <cstdint>

namespace onepath::points {

struct alignas(16) Point {
  std::int32_t at[3];
  std::uint32_t row;  // its index in the input
};

struct Box {
  Point low;  // its `row` is the lowest in the box
  Point high;

  static ONEPATH_INLINE Box around(const Point& point) { return {point, point}; }

  static ONEPATH_INLINE Box empty() {
    return {{{INT32_MAX, INT32_MAX, INT32_MAX}, UINT32_MAX},
            {{INT32_MIN, INT32_MIN, INT32_MIN}, 0}};
  }

  ONEPATH_INLINE Box joined(Box other) const {
    for (int axis = 0; axis < 3; ++axis) {
      other.low.at[axis] = std::min(low.at[axis], other.low.at[axis]);
      other.high.at[axis] = std::max(high.at[axis], other.high.at[axis]);
    }
    other.low.row = std::min(low.row, other.low.row);
    return other;
  }

  // The grid steps between two boxes along one axis. Unsigned, since they can exceed 2^31.
  ONEPATH_INLINE std::uint32_t gap(const Box& other, int axis) const {
    const std::int32_t start = std::min(high.at[axis], other.high.at[axis]);
    const std::int32_t end = std::max(std::max(low.at[axis], other.low.at[axis]), start);
    return static_cast<std::uint32_t>(end) - static_cast<std::uint32_t>(start);
  }

  ONEPATH_INLINE bool is_one_place() const {
    return low.at[0] == high.at[0] && low.at[1] == high.at[1] && low.at[2] == high.at[2];
  }
};

// Distances are counted in `unit`. Where all scales are whole multiples of it, a squared distance
// is an exact integer up to 2^53. Beyond that, and for other scales, it is this float64 expression,
// which every path evaluates in the same order, unfused.
struct Metric {
  double unit;
  double step[3];        // one grid step of each axis, in units: at least 1 in size, and signed
  float narrow_step[3];  // its size, for the float32 filters

  ONEPATH_INLINE double squared(double dx, double dy, double dz) const {
    const double x = dx * step[0];
    const double y = dy * step[1];
    const double z = dz * step[2];
    return x * x + y * y + z * z;
  }

  ONEPATH_INLINE double squared(const Point& a, const Point& b) const {
    const auto apart = [&](int axis) { return static_cast<double>(a.at[axis]) - b.at[axis]; };
    return squared(apart(0), apart(1), apart(2));
  }

  // No point of `box` is nearer: rounding is monotonic.
  ONEPATH_INLINE double squared(const Point& point, const Box& box) const {
    const Box own = Box::around(point);
    return squared(own.gap(box, 0), own.gap(box, 1), own.gap(box, 2));
  }
};

// A point as seen from a query. Neighbours are ordered by distance, then by row.
struct alignas(16) Neighbor {
  double squared;
  std::uint32_t row;
  std::uint32_t place;  // in the tree's points

  ONEPATH_INLINE bool operator<(const Neighbor& other) const {
    return squared < other.squared || (squared == other.squared && row < other.row);
  }
};

}  // namespace onepath::points
