// Gets from a cloud to what a search needs: its coordinates and its metric.
#pragma once

#include <onepath/sdk/points.hpp>

#include <cmath>

#include "search/grid.hpp"

namespace onepath::points {

struct Coordinates {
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

// The quotient of two decimal settings, without their binary noise: 0.3 / 0.1 is 3.
inline double decimal_ratio(double a, double b) {
  const double ratio = a / b;
  return std::abs(ratio) < 1e6 ? std::round(ratio * 1e9) / 1e9 : std::round(ratio * 1e3) / 1e3;
}

inline Metric metric_of(const Value& cloud) {
  const double scales[3] = {scale(cloud["x"]), scale(cloud["y"]), scale(cloud["z"])};
  Metric metric{std::min({std::abs(scales[0]), std::abs(scales[1]), std::abs(scales[2])})};
  for (int axis = 0; axis < 3; ++axis) {
    metric.step[axis] = decimal_ratio(scales[axis], metric.unit);
    metric.narrow_step[axis] = static_cast<float>(std::abs(metric.step[axis]));
    // Within this bound, the widest squared distance still fits a float32.
    if (!(std::abs(metric.step[axis]) <= 1e9)) {
      throw Error("the scales of x, y and z differ by more than a factor of a billion");
    }
  }
  return metric;
}

// In a plan: asks for the coordinates, and refuses a cloud in which distances mean nothing.
inline void plan_to_measure(const Value& cloud, bool allow_degrees) {
  if (cloud.attribute<bool>("degrees").value_or(false) && !allow_degrees) {
    throw Error(
        "x and y are in degrees, so distances would be wrong; reproject the file, or set "
        "\"allow_degrees\": true");
  }
  for (const char* axis : {"x", "y", "z"}) {
    const Buffer column = cloud.read(axis);
    if (column.dtype() != ONEPATH_INT32 || column.size() != count(cloud)) {
      throw Error("x, y and z must be int32 columns of one length");
    }
  }
  if (count(cloud) > UINT32_MAX - 1024) throw Error("a cloud is limited to 4.29 billion points");
  metric_of(cloud);
}

}  // namespace onepath::points
