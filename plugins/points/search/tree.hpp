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
  static constexpr int fan_out = width;
  static constexpr int most_levels = 7;
  static_assert(width >= 16, "seven levels must cover 2^32 points");

  // Gives the sizes, for `place_in` to give memory. There must be at least one point.
  static Tree for_points(std::uint32_t count, const Metric& metric) {
    Tree tree{.metric = metric, .count = count};
    for (std::size_t below = count; tree.levels == 0 || below > width; ++tree.levels) {
      below = blocks_of(below, width);
      tree.starts[tree.levels] = tree.boxes;
      tree.sizes[tree.levels] = static_cast<std::uint32_t>(below);
      tree.boxes += tree.padded_size(tree.levels);
    }
    return tree;
  }

  std::size_t bytes() const { return (padded_count() + 2 * std::size_t{boxes}) * sizeof(Point); }

  void place_in(void* memory) {
    points = static_cast<Point*>(memory);
    lows = points + padded_count();
    highs = lows + boxes;
  }

  ONEPATH_INLINE Box box(int level, std::uint32_t node) const {
    return {lows[starts[level] + node], highs[starts[level] + node]};
  }

  // From its children: points, or the boxes of the level below.
  ONEPATH_INLINE void fill_box(int level, std::size_t node) const {
    const Point* child_lows = level == 0 ? points : lows + starts[level - 1];
    const Point* child_highs = level == 0 ? points : highs + starts[level - 1];
    Box joined = Box::empty();
    if (node < sizes[level]) {
      for (std::size_t i = node * width; i < (node + 1) * width; ++i) {
        joined = joined.joined({child_lows[i], child_highs[i]});
      }
    }
    lows[starts[level] + node] = joined.low;
    highs[starts[level] + node] = joined.high;
  }

  ONEPATH_INLINE std::uint64_t span(int level) const {
    std::uint64_t places = width;
    for (int below = 0; below < level; ++below) places *= width;
    return places;
  }

  ONEPATH_INLINE std::uint32_t points_under(int level, std::uint32_t node) const {
    return static_cast<std::uint32_t>(std::min(span(level), count - node * span(level)));
  }

  ONEPATH_INLINE std::uint32_t leaves() const { return sizes[0]; }
  ONEPATH_INLINE std::size_t padded_count() const { return std::size_t{leaves()} * width; }
  ONEPATH_INLINE std::uint32_t padded_size(int level) const {
    return static_cast<std::uint32_t>(blocks_of(sizes[level], width) * width);
  }

  Metric metric;
  Point* points;
  Point* lows;
  Point* highs;
  std::uint32_t count;  // of points
  std::uint32_t boxes;
  int levels;
  std::uint32_t starts[most_levels];  // of each level, in `lows` and `highs`
  std::uint32_t sizes[most_levels];
};

}  // namespace onepath::points
