// What the terrain operators read from a cloud.
#pragma once

#include <onepath/sdk/point_columns.hpp>
#include <onepath/sdk/primitives.hpp>

#include <limits>

#include "lattice.hpp"

namespace onepath::terrain {

using points::ChangedColumn;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::uint32_t no_cell = UINT32_MAX;

// x, y or z.
struct Coordinate {
  Coordinate(const Value& cloud, const char* name)
      : raw(cloud[name].as<const std::int32_t>()),
        scale(points::scale(cloud[name])),
        offset(points::offset(cloud[name])) {}

  ONEPATH_INLINE double scaled(double value) const { return value * scale + offset; }
  ONEPATH_INLINE double operator[](std::size_t row) const { return scaled(raw[row]); }

  const std::int32_t* raw;
  double scale;
  double offset;
};

struct Places {
  static void plan(const Value& cloud) {
    if (points::count(cloud) >= UINT32_MAX)
      throw Error("a cloud is limited to 4.29 billion points");
    cloud.read("x");
    cloud.read("y");
    points::Ownership::plan(cloud);
  }

  explicit Places(const Value& cloud) : x(cloud, "x"), y(cloud, "y"), count(points::count(cloud)) {}

  Coordinate x;
  Coordinate y;
  std::size_t count;
};

struct RawBounds {
  ONEPATH_INLINE RawBounds joined(RawBounds other) const {
    return {std::min(least_x, other.least_x), std::min(least_y, other.least_y),
            std::max(most_x, other.most_x), std::max(most_y, other.most_y)};
  }

  std::int32_t least_x = INT32_MAX;
  std::int32_t least_y = INT32_MAX;
  std::int32_t most_x = INT32_MIN;
  std::int32_t most_y = INT32_MIN;
};

// Those of the points whose row `accepts`, if there are any. It costs a read-back.
template <class Accepts>
std::optional<RawBounds> measure_raw(const Run& run, Places places, Accepts accepts) {
  const auto of_point = [=] ONEPATH_SHARED(std::size_t row) {
    const std::int32_t x = places.x.raw[row];
    const std::int32_t y = places.y.raw[row];
    return accepts(row) ? RawBounds{x, y, x, y} : RawBounds{};
  };
  const auto join = [] ONEPATH_SHARED(RawBounds a, RawBounds b) { return a.joined(b); };
  const RawBounds raw = run.read_back(reduce(run, places.count, RawBounds{}, of_point, join));
  if (raw.least_x > raw.most_x) return std::nullopt;
  return raw;
}

template <class Accepts>
std::optional<Bounds> measure(const Run& run, Places places, Accepts accepts) {
  const std::optional<RawBounds> found = measure_raw(run, places, accepts);
  if (!found) return std::nullopt;
  const RawBounds raw = *found;
  const auto ordered = [](double a, double b) { return Interval{std::min(a, b), std::max(a, b)}; };
  return Bounds{ordered(places.x.scaled(raw.least_x), places.x.scaled(raw.most_x)),
                ordered(places.y.scaled(raw.least_y), places.y.scaled(raw.most_y))};
}

}  // namespace onepath::terrain
