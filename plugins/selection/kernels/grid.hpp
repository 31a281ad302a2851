// A cloud's integer grid, and cells that are laid over it.
#pragma once

#include <onepath/sdk/for_each.hpp>
#include <onepath/sdk/points.hpp>

#include <array>
#include <cmath>

namespace onepath::selection {

using points::axis_names;

using Vector = std::array<double, 3>;
using GridPoint = std::array<std::int32_t, 3>;

struct Box {
  Vector low;
  Vector high;
};

ONEPATH_INLINE std::int64_t floor_of(double value) {
  const auto whole = static_cast<std::int64_t>(value);
  return whole - (value < static_cast<double>(whole) ? 1 : 0);
}

// Undoes the rounding of decimal numbers: 0.3 / 0.1 is 3. `size` is that of the largest term that
// went into the value, if terms have cancelled.
inline double snapped(double value, double size = 0) {
  const double whole = std::round(value);
  return std::abs(value - whole) <= 0x1p-50 * std::max(std::abs(value), size) ? whole : value;
}

inline bool is_whole(double value) { return value == std::trunc(value); }

struct Axis {
  double scale = 1;
  double offset = 0;

  static Axis of(const Buffer& column) { return {points::scale(column), points::offset(column)}; }
  bool operator==(const Axis&) const = default;

  ONEPATH_INLINE double value(double raw) const { return raw * scale + offset; }
  ONEPATH_INLINE double raw(double value) const { return (value - offset) / scale; }
};

struct Coordinates {
  static void plan(const Value& cloud, int axes = 3) {
    for (int axis = 0; axis < axes; ++axis) cloud.read(axis_names.at(axis));
  }

  explicit Coordinates(const Value& cloud, int axes = 3) {
    for (int axis = 0; axis < axes; ++axis) {
      const Buffer column = cloud[axis_names.at(axis)];
      raw.at(axis) = column.as<const std::int32_t>();
      grid.at(axis) = Axis::of(column);
    }
  }

  ONEPATH_INLINE GridPoint point(std::size_t row) const {
    return {raw[0][row], raw[1][row], raw[2][row]};
  }
  ONEPATH_INLINE double value(int axis, std::size_t row) const {
    return grid[axis].value(raw[axis][row]);
  }

  // What a step along each of the first `axes` measures, in the shortest of those steps.
  Vector step_lengths(int axes = 3) const {
    double shortest = HUGE_VAL;
    for (int axis = 0; axis < axes; ++axis)
      shortest = std::min(shortest, std::abs(grid[axis].scale));
    Vector lengths{};
    for (int axis = 0; axis < axes; ++axis)
      lengths[axis] = snapped(std::abs(grid[axis].scale) / shortest);
    return lengths;
  }

  std::array<const std::int32_t*, 3> raw{};
  std::array<Axis, 3> grid{};
};

// Cells along one axis, each with its lower face. Lengths are counted in a decimal unit in which
// the scale and the cell are whole, so a point on a face falls on the same side in every tile.
class Lattice {
 public:
  Lattice() = default;

  Lattice(Axis axis, double cell, double origin) {
    const double units = decimal_units(axis.scale, cell);
    step_ = snapped(axis.scale * units);
    cell_ = snapped(cell * units);
    start_ = snapped((axis.offset - origin) * units,
                     std::max(std::abs(axis.offset), std::abs(origin)) * units);
    if (!((0x1p31 * std::abs(step_) + std::abs(start_)) / cell_ < 0x1p62)) {
      throw Error("the cells are too small to be numbered; use larger ones, or a nearer origin");
    }
  }

  ONEPATH_INLINE std::int64_t index(double raw) const {
    return floor_of((raw * step_ + start_) / cell_);
  }

  // Of the cell that holds `raw`, in grid steps.
  ONEPATH_INLINE double center(double raw) const {
    return ((static_cast<double>(index(raw)) + 0.5) * cell_ - start_) / step_;
  }

 private:
  static double decimal_units(double scale, double cell) {
    double units = 1;
    for (int digits = 0; digits <= 12; ++digits, units *= 10) {
      if (is_whole(snapped(scale * units)) && is_whole(snapped(cell * units))) return units;
    }
    return 1;
  }

  double step_ = 1;
  double start_ = 0;
  double cell_ = 1;
};

}  // namespace onepath::selection
