// Gets from a cloud to what a search needs: its coordinates and its metric.
#pragma once

#include <onepath/sdk/point_columns.hpp>

#include <array>
#include <cmath>

#include "search/grid.hpp"

namespace onepath::points {

struct Coordinates {
  Coordinates() = default;
  explicit Coordinates(const Value& cloud)
      : axes{cloud["x"].as<const std::int32_t>(), cloud["y"].as<const std::int32_t>(),
             cloud["z"].as<const std::int32_t>()},
        count(static_cast<std::uint32_t>(points::count(cloud))) {}

  ONEPATH_INLINE Point operator[](std::size_t row) const {
    return {{axes[0][row], axes[1][row], axes[2][row]}, static_cast<std::uint32_t>(row)};
  }

  const std::int32_t* axes[3];
  std::uint32_t count;
};

// A quotient of decimal settings, without their binary noise: 0.3 / 0.1 is 3.
inline double snapped(double quotient) {
  const double whole = std::round(quotient);
  return std::abs(quotient - whole) <= 1e-13 * std::abs(whole) ? whole : quotient;
}

// The unit is the largest length of which all three scales are multiples, if that is at least a
// thousandth of the finest; otherwise it is the finest.
inline Metric metric_of(const Value& cloud) {
  constexpr double widest_step = 1e9;  // keeps every squared distance within float32
  const std::array scales{scale(cloud["x"]), scale(cloud["y"]), scale(cloud["z"])};
  const auto [finest, coarsest] =
      std::minmax({std::abs(scales[0]), std::abs(scales[1]), std::abs(scales[2])});
  if (!(coarsest / finest <= widest_step)) {
    throw Error("the scales of x, y and z differ by more than a factor of a billion");
  }
  Metric metric{finest};
  for (int parts = 1; parts <= 1000 && coarsest / finest * parts <= widest_step; ++parts) {
    const double unit = finest / parts;
    const auto is_multiple = [unit](double length) {
      return snapped(length / unit) == std::round(length / unit);
    };
    if (!std::all_of(scales.begin(), scales.end(), is_multiple)) continue;
    metric.unit = unit;
    break;
  }
  for (int axis = 0; axis < 3; ++axis) {
    metric.step[axis] = snapped(scales[axis] / metric.unit);
    metric.narrow_step[axis] = static_cast<float>(std::abs(metric.step[axis]));
  }
  return metric;
}

// In a plan: asks for the coordinates, and refuses a cloud in which distances mean nothing.
inline void plan_to_measure(const Value& cloud, bool allow_degrees) {
  refuse_degrees(cloud, allow_degrees);
  for (const char* axis : {"x", "y", "z"}) {
    const Buffer column = cloud.read(axis);
    if (column.dtype() != ONEPATH_INT32 || column.size() != count(cloud)) {
      throw Error("x, y and z must be int32 columns of one length");
    }
  }
  if (count(cloud) > UINT32_MAX - 1024) throw Error("a cloud is limited to 4.29 billion points");
  metric_of(cloud);
  Ownership::plan(cloud);
}

}  // namespace onepath::points
