// What the terrain operators read from a cloud, and write to it.
#pragma once

#include <onepath/sdk/point_columns.hpp>
#include <onepath/sdk/primitives.hpp>

#include <functional>
#include <limits>

#include "lattice.hpp"

namespace onepath::terrain {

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

// In a plan: asks for a column that has one real number for each point.
inline Buffer read_column(const Value& cloud, const std::string& name) {
  Buffer column = cloud.read(name);
  with_real_type(column.dtype(), [](auto) {});
  if (column.shape().size() != 1) throw Error("'" + name + "' has several values for each point");
  return column;
}

// A column that a step rewrites in part: the new buffer, and the old one if there is any.
class ChangedColumn {
 public:
  // Gives the type: the old column's, or else `dtype`.
  static onepath_dtype plan(const Plan& plan, const std::string& wanted, onepath_dtype dtype) {
    const Value cloud = plan.input();
    const std::optional<std::string> name = points::column_named(cloud, wanted);
    if (name) {
      const Buffer old = read_column(cloud, *name);
      if (points::scale(old) != 1 || points::offset(old) != 0) {
        throw Error("'" + *name + "' has a scale or an offset; drop it first with points.select");
      }
      dtype = old.dtype();
    }
    plan.output().add(name.value_or(wanted), dtype,
                      {static_cast<std::int64_t>(points::count(cloud))});
    return dtype;
  }

  ChangedColumn(const Run& run, const std::string& wanted)
      : ChangedColumn(run.input(), run.output()[points::find_column(run.output(), wanted)]) {}

  ONEPATH_INLINE double before(std::size_t row) const { return is_new_ ? 0 : old_.raw(row); }

  ONEPATH_INLINE void set(std::size_t row, double value) const {
    switch (dtype_) {
      case ONEPATH_INT8: return store<std::int8_t>(row, value);
      case ONEPATH_INT16: return store<std::int16_t>(row, value);
      case ONEPATH_INT32: return store<std::int32_t>(row, value);
      case ONEPATH_INT64: return store<std::int64_t>(row, value);
      case ONEPATH_UINT8: return store<std::uint8_t>(row, value);
      case ONEPATH_UINT16: return store<std::uint16_t>(row, value);
      case ONEPATH_UINT32: return store<std::uint32_t>(row, value);
      case ONEPATH_UINT64: return store<std::uint64_t>(row, value);
      case ONEPATH_FLOAT32: return store<float>(row, value);
      default: return store<double>(row, value);
    }
  }

 private:
  ChangedColumn(const Value& cloud, const Buffer& result)
      : is_new_(!cloud.has(result.name())),
        old_(is_new_ ? result : cloud[result.name()]),
        data_(result.data()),
        dtype_(result.dtype()) {}

  template <class T>
  ONEPATH_INLINE void store(std::size_t row, double value) const {
    static_cast<T*>(data_)[row] = static_cast<T>(value);
  }

  bool is_new_;
  points::ScaledColumn old_;
  void* data_;
  onepath_dtype dtype_;
};

// How many of the items below `count` that `accepts`. It costs a read-back.
template <class Accepts>
std::size_t count_if(const Run& run, std::size_t count, Accepts accepts) {
  const auto one = [=] ONEPATH_SHARED(std::size_t i) -> std::size_t { return accepts(i) ? 1 : 0; };
  return run.read_back(reduce(run, count, std::size_t{0}, one, std::plus<>()));
}

struct RawBounds {
  std::int32_t least_x = INT32_MAX;
  std::int32_t least_y = INT32_MAX;
  std::int32_t most_x = INT32_MIN;
  std::int32_t most_y = INT32_MIN;
};

// Those of the points whose row `accepts`, if there are any. It costs a read-back.
template <class Accepts>
std::optional<Bounds> measure(const Run& run, Places places, Accepts accepts) {
  const auto of_point = [=] ONEPATH_SHARED(std::size_t row) {
    const std::int32_t x = places.x.raw[row];
    const std::int32_t y = places.y.raw[row];
    return accepts(row) ? RawBounds{x, y, x, y} : RawBounds{};
  };
  const auto join = [] ONEPATH_SHARED(RawBounds a, RawBounds b) {
    return RawBounds{std::min(a.least_x, b.least_x), std::min(a.least_y, b.least_y),
                     std::max(a.most_x, b.most_x), std::max(a.most_y, b.most_y)};
  };
  const RawBounds raw = run.read_back(reduce(run, places.count, RawBounds{}, of_point, join));
  if (raw.least_x > raw.most_x) return std::nullopt;
  const auto ordered = [](double a, double b) { return Interval{std::min(a, b), std::max(a, b)}; };
  return Bounds{ordered(places.x.scaled(raw.least_x), places.x.scaled(raw.most_x)),
                ordered(places.y.scaled(raw.least_y), places.y.scaled(raw.most_y))};
}

}  // namespace onepath::terrain
