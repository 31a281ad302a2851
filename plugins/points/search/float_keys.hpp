// The float32 arithmetic of the tuned searches, and the bounds that keep them exact.
//
// A group of nearby queries measures in float32, from any one origin. For a true squared distance
// D, the computed F obeys |sqrt F - sqrt D| <= 2^-20 sqrt D + 2^-21 q, where q is the query's
// distance from that origin. So each of F and D is at most the other times (1 + 2^-16), plus
// 2^-24 q^2. Applying that twice: if k points have F <= kth, then all of the true k nearest have
//
//     F < limit = kth (1 + 2^-14) + 2^-22 q^2.
//
// A search drops what lies at or beyond the limit. If only k points remain, they are the true k
// nearest. Otherwise, as with ties, exact arithmetic decides. A limit of 0 means that k points
// coincide with the query, and then it does not matter which.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "search/grid.hpp"

namespace onepath::points {

inline constexpr float relative_slack = 0x1p-14F;
inline constexpr float slack_per_square = 0x1p-22F;

// While limit + q^2 stays below this, no neighbour was clamped by a Frame, and int64 moments of 256
// neighbours cannot overflow. Queries beyond it go to the exact search.
inline constexpr float trusted_square = 0x1p54F;

// Where a group measures from. Far coordinates are clamped so that differences fit an int32; that
// can only shorten a distance, and leaves it far beyond `trusted_square`.
struct alignas(16) Frame {
  Frame() = default;
  ONEPATH_INLINE Frame(const Point& from, const Metric& metric) {
    constexpr std::int32_t reach = 1 << 30;
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis] = from.at[axis];
      low[axis] = std::max(origin[axis], INT32_MIN + reach) - reach;
      high[axis] = std::min(origin[axis], INT32_MAX - reach) + reach;
      step[axis] = metric.narrow_step[axis];
    }
  }

  ONEPATH_INLINE float local(const Point& point, int axis) const {
    const std::int32_t clamped = std::min(std::max(point.at[axis], low[axis]), high[axis]);
    return static_cast<float>(clamped - origin[axis]) * step[axis];
  }

  std::int32_t origin[3];
  std::int32_t low[3];
  std::int32_t high[3];
  float step[3];
};

// A key is the bits of F with the lowest replaced by a slot, which says where the point is. Keys
// order as integers, so a list of them carries its points along for free.
template <int slot_bits>
struct Keys {
  static constexpr int slots = 1 << slot_bits;
  static constexpr std::int32_t slot_mask = slots - 1;
  static constexpr std::int32_t none = 0x7f7fffff;  // the largest float
  // From a key's distance, which was rounded down, to the limit's first term.
  static constexpr float widening = (1 + relative_slack) * (1 + slots * 0x1p-23F);
};

// The first term of the limit for a search by radius.
inline float radius_limit(double squared_radius) {
  return std::max(static_cast<float>(squared_radius) * (1 + relative_slack), 0.5F);
}

}  // namespace onepath::points
