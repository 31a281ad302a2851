// Builds the spatial index in scratch memory, from one source for both paths.
#pragma once

#include <onepath/sdk/primitives.hpp>

#include <bit>

#include "search/coordinates.hpp"
#include "search/hilbert.hpp"
#include "search/tree.hpp"

namespace onepath::points {

// 16 bytes a point for keys and then points, 8 for rows, and under 2.25 for boxes.
constexpr std::size_t tree_scratch_bytes(std::size_t count) {
  return count * 105 / 4 + fold_scratch_bytes<Box>(count) / 2 + sort_scratch_bytes(count) +
         (1 << 16);
}

inline Box bounding_box(const Run& run, Coordinates cloud) {
  return run.read_back(reduce(
      run, cloud.count, Box::empty(),
      [=] ONEPATH_SHARED(std::size_t row) { return Box::around(cloud[row]); },
      [] ONEPATH_SHARED(const Box& a, const Box& b) { return a.joined(b); }));
}

// Cubes as wide as the finest scale, from a cloud's lowest corner.
struct Cells {
  Cells(const Point& lowest, const Metric& metric) : origin(lowest) {
    const double finest =
        std::min({metric.narrow_step[0], metric.narrow_step[1], metric.narrow_step[2]});
    for (int axis = 0; axis < 3; ++axis) per_step[axis] = metric.narrow_step[axis] / finest;
  }

  ONEPATH_INLINE std::uint64_t along(int axis, const Point& point) const {
    const double steps = static_cast<double>(point.at[axis]) - origin.at[axis];
    return static_cast<std::int64_t>(steps * per_step[axis]);
  }

  Point origin;
  double per_step[3]{};
};

// Sorts `rows` along the curve, at the grid's full resolution: however far a stray point lies, the
// rest stay apart. A position of several words takes one stable sort for each, the lowest first.
inline void sort_along_curve(const Run& run, Coordinates cloud, Metric metric, std::uint64_t* keys,
                             std::uint32_t*& rows, std::uint32_t*& spare_rows) {
  const Box bounds = bounding_box(run, cloud);
  const Cells cells(bounds.low, metric);
  std::uint64_t extent = 1;
  for (int axis = 0; axis < 3; ++axis) extent |= cells.along(axis, bounds.high);
  const auto digits =
      static_cast<int>(blocks_of(std::bit_width(extent), HilbertCurve::digit_levels));

  auto* table = run.scratch<std::uint16_t>(HilbertCurve::table_size);
  for_each(run, HilbertCurve::table_size, [=] ONEPATH_SHARED(std::size_t index) {
    table[index] = HilbertCurve::table_entry(static_cast<unsigned>(index));
  });
  const HilbertCurve curve(table);
  std::uint64_t* spare_keys = keys + cloud.count;
  for (int first = 0; first < digits; first += HilbertCurve::digits_per_word) {
    std::uint32_t* order = rows;
    for_each(run, cloud.count, [=] ONEPATH_SHARED(std::size_t i) {
      if (first == 0) order[i] = static_cast<std::uint32_t>(i);
      const Point point = cloud[order[i]];
      const std::uint64_t cell[3] = {cells.along(0, point), cells.along(1, point),
                                     cells.along(2, point)};
      keys[i] = curve.word(cell, first, digits);
    });
    const int bits =
        std::min(digits - first, HilbertCurve::digits_per_word) * HilbertCurve::digit_bits;
    sort(run, cloud.count, bits, keys, spare_keys, rows, spare_rows);
  }
}

// Fills one level from its `children`: points, or the boxes of the level below.
template <int width>
void build_level(const Run& run, std::size_t children, const Point* child_lows,
                 const Point* child_highs, Point* lows, Point* highs) {
  const std::size_t nodes = blocks_of(children, width);
  for_each(run, blocks_of(nodes, width) * width, [=] ONEPATH_SHARED(std::size_t node) {
    Box box = Box::empty();
    if (node < nodes) {
      for (std::size_t i = node * width; i < (node + 1) * width; ++i) {
        box = box.joined({child_lows[i], child_highs[i]});
      }
    }
    lows[node] = box.low;
    highs[node] = box.high;
  });
}

// The cloud must not be empty.
template <int width>
Tree<width> build_tree(const Run& run, Coordinates cloud, Metric metric) {
  Tree<width> tree{.metric = metric, .count = cloud.count};
  std::uint32_t boxes = 0;
  for (std::size_t below = cloud.count; tree.levels == 0 || below > width; ++tree.levels) {
    below = blocks_of(below, width);
    tree.starts[tree.levels] = boxes;
    tree.sizes[tree.levels] = static_cast<std::uint32_t>(below);
    boxes += static_cast<std::uint32_t>(blocks_of(below, width) * width);
  }

  // The points take the place of the two arrays of keys, once those are spent.
  const std::size_t padded = std::size_t{tree.leaves()} * width;
  auto* points = run.scratch<Point>(padded);
  auto* rows = run.scratch<std::uint32_t>(cloud.count);
  tree.spare = run.scratch<std::uint32_t>(cloud.count);
  sort_along_curve(run, cloud, metric, reinterpret_cast<std::uint64_t*>(points), rows, tree.spare);
  for_each(run, padded, [=] ONEPATH_SHARED(std::size_t place) {
    points[place] = cloud[rows[place < cloud.count ? place : cloud.count - 1]];
  });

  auto* lows = run.scratch<Point>(boxes);
  auto* highs = run.scratch<Point>(boxes);
  build_level<width>(run, cloud.count, points, points, lows, highs);
  for (int level = 1; level < tree.levels; ++level) {
    const std::uint32_t below = tree.starts[level - 1];
    build_level<width>(run, tree.sizes[level - 1], lows + below, highs + below,
                       lows + tree.starts[level], highs + tree.starts[level]);
  }
  tree.points = points;
  tree.lows = lows;
  tree.highs = highs;
  return tree;
}

}  // namespace onepath::points
