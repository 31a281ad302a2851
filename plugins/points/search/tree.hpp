// The spatial index: points in Hilbert order, under an implicit tree of boxes.
#pragma once

#include "search/grid.hpp"

namespace onepath::points {

// A leaf holds `width` points and every other node `width` children, so that one vector, or one
// warp, tests all of them at once. Level 0 has the leaves, and the last has at most `width` nodes.
// Every array is padded to a multiple of `width`: points with copies of the last, boxes with empty
// ones.
template <int width>
struct Tree {
  static constexpr int most_levels = 7;
  static_assert(width >= 16, "seven levels must cover 2^32 points");

  ONEPATH_INLINE Box box(int level, std::uint32_t node) const {
    return {lows[starts[level] + node], highs[starts[level] + node]};
  }

  ONEPATH_INLINE std::uint32_t points_under(int level, std::uint32_t node) const {
    std::uint64_t span = width;
    for (int below = 0; below < level; ++below) span *= width;
    return static_cast<std::uint32_t>(std::min(span, count - node * span));
  }

  ONEPATH_INLINE std::uint32_t leaves() const { return sizes[0]; }

  Metric metric;
  const Point* points;
  const Point* lows;
  const Point* highs;
  std::uint32_t count;  // of points; never 0
  int levels;
  std::uint32_t starts[most_levels];  // of each level, in `lows` and `highs`
  std::uint32_t sizes[most_levels];
  std::uint32_t* spare;  // `count` words that building has left over, for the search to use
};

}  // namespace onepath::points
