// The endless lattice of square cells of which a raster, or the ground filter's grid, is a block.
// Cells are numbered from its origin, eastwards and northwards, so all tiles number them alike.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <cmath>
#include <cstdint>

namespace onepath::terrain {

struct Interval {
  Interval joined(Interval other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }

  double low;
  double high;
};

struct Bounds {
  bool is_empty() const { return !(x.low <= x.high && y.low <= y.high); }

  Interval x;
  Interval y;
};

// Cells along one axis.
struct Span {
  ONEPATH_INLINE std::int64_t count() const { return end - first; }
  ONEPATH_INLINE bool has(std::int64_t cell) const { return cell >= first && cell < end; }
  ONEPATH_INLINE std::int64_t nearest(std::int64_t cell) const {
    return std::min(std::max(cell, first), end - 1);
  }
  Span grown(std::int64_t cells) const { return {first - cells, end + cells}; }
  Span joined(Span other) const { return {std::min(first, other.first), std::max(end, other.end)}; }

  std::int64_t first;
  std::int64_t end;
};

// A rectangle of cells. Arrays hold it row by row, from the south.
struct Block {
  ONEPATH_INLINE std::size_t size() const {
    return static_cast<std::size_t>(x.count() * y.count());
  }
  ONEPATH_INLINE bool has(std::int64_t column, std::int64_t row) const {
    return x.has(column) && y.has(row);
  }
  ONEPATH_INLINE std::size_t index(std::int64_t column, std::int64_t row) const {
    return static_cast<std::size_t>((row - y.first) * x.count() + (column - x.first));
  }
  Block grown(std::int64_t cells) const { return {x.grown(cells), y.grown(cells)}; }
  Block joined(const Block& other) const { return {x.joined(other.x), y.joined(other.y)}; }

  Span x;
  Span y;
};

// std::floor would be a call on the baseline x86-64.
ONEPATH_INLINE std::int64_t rounded_down(double value) {
  const auto whole = static_cast<std::int64_t>(value);
  return whole - (static_cast<double>(whole) > value ? 1 : 0);
}

// One axis of the lattice.
struct Ruler {
  // In cells. Decimal coordinates are inexact, so a place this near an edge lies on it.
  static constexpr double noise = 1e-6;

  ONEPATH_INLINE double in_cells(double place) const { return (place - origin) / cell; }
  ONEPATH_INLINE std::int64_t cell_of(double place) const {
    return rounded_down(in_cells(place) + slack);
  }
  ONEPATH_INLINE double edge_of(std::int64_t number) const {
    return origin + static_cast<double>(number) * cell;
  }
  ONEPATH_INLINE double centre_of(std::int64_t number) const {
    return origin + (static_cast<double>(number) + 0.5) * cell;
  }

  bool can_number(Interval places) const {
    return std::abs(in_cells(places.low)) < 0x1p50 && std::abs(in_cells(places.high)) < 0x1p50;
  }
  Span holding(Interval places) const { return {cell_of(places.low), cell_of(places.high) + 1}; }
  Span covering(Interval places) const {
    const std::int64_t first = rounded_down(in_cells(places.low) + noise);
    return {first, std::max(-rounded_down(noise - in_cells(places.high)), first + 1)};
  }

  double origin;
  double cell;
  double slack;  // `noise`, or 0 to round as PDAL does
};

struct Lattice {
  bool can_number(const Bounds& bounds) const {
    return x.can_number(bounds.x) && y.can_number(bounds.y);
  }

  // The cells of all points within the bounds. One on a north or east edge lies in the next cell.
  Block holding(const Bounds& bounds) const {
    check_numbers(bounds);
    return {x.holding(bounds.x), y.holding(bounds.y)};
  }

  // The fewest cells that cover the bounds, so that tiles which share an edge share no cell.
  Block covering(const Bounds& bounds) const {
    check_numbers(bounds);
    return {x.covering(bounds.x), y.covering(bounds.y)};
  }

  void check_numbers(const Bounds& bounds) const {
    if (can_number(bounds)) return;
    throw Error("the cells are too small for coordinates as large as these; make them larger");
  }

  Ruler x;
  Ruler y;
};

// Calls body(column, row) for each cell, in any order.
template <class Body>
void for_each_cell(const Run& run, Block block, Body body) {
#ifdef __CUDACC__
  const auto width = static_cast<std::size_t>(block.x.count());
  for_each(run, block.size(), [=] ONEPATH_SHARED(std::size_t i) {
    body(block.x.first + static_cast<std::int64_t>(i % width),
         block.y.first + static_cast<std::int64_t>(i / width));
  });
#else
  const std::int64_t height = block.y.count();
  const std::int64_t strips = std::min<std::int64_t>(height, std::int64_t{8} * run.threads());
  run.parallel_for(strips, [&](std::size_t number) {
    const Body local = body;  // its captures stay in registers, whatever it stores to
    const Span columns = block.x;
    const auto strip = static_cast<std::int64_t>(number);
    const std::int64_t end = block.y.first + height * (strip + 1) / strips;
    for (std::int64_t row = block.y.first + height * strip / strips; row < end; ++row) {
      for (std::int64_t column = columns.first; column < columns.end; ++column) local(column, row);
    }
  });
#endif
}

}  // namespace onepath::terrain
