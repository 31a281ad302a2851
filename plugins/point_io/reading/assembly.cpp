#include "point_io/reading/assembly.hpp"

#include <fmt/core.h>

#include <cstring>
#include <limits>
#include <numeric>
#include <onepath/sdk/points.hpp>

#include "point_io/reading/las_file.hpp"

namespace onepath::points::reading {
namespace {

std::vector<double> raw_values(const PointSet::Column& column, std::size_t rows) {
  return with_real_type(dtype_of(column.field), [&](auto zero) {
    const auto* first = reinterpret_cast<const decltype(zero)*>(column.data.get());
    return std::vector<double>(first, first + rows * column.field.count);
  });
}

// Returns whether it had to round.
template <class T>
bool store_values(std::span<const double> values, T* to, const std::string& name) {
  constexpr double tolerance = 1e-3;  // scales such as 0.01 are not exact
  using Limits = std::numeric_limits<T>;
  bool is_rounded = false;
  for (double value : values) {
    if constexpr (std::is_integral_v<T>) {
      const double exact = std::exchange(value, std::rint(value));
      is_rounded |= std::abs(exact - value) > tolerance;
      if (!(value >= Limits::lowest() && value < static_cast<double>(Limits::max()) + 1)) {
        throw Error(
            fmt::format("its '{}' does not fit this tile's type, scale and offset; give the tiles "
                        "the same ones",
                        name));
      }
    }
    *to++ = static_cast<T>(value);
  }
  return is_rounded;
}

bool convert_values(const PointSet::Column& from, std::size_t rows, const Buffer& column,
                    void* to) {
  const double factor = from.field.scale / scale(column);
  const double shift = (from.field.bias - offset(column)) / scale(column);
  std::vector<double> values = raw_values(from, rows);
  for (double& value : values) value = value * factor + shift;
  return with_real_type(column.dtype(), [&](auto zero) {
    return store_values(values, static_cast<decltype(zero)*>(to), column.name());
  });
}

}  // namespace

std::vector<std::string> place_points(const PointSet& points, const Value& cloud,
                                      std::size_t first) {
  std::vector<std::string> rounded;
  for (const std::string& name : column_names(cloud)) {
    const Buffer column = cloud[name];
    if (column.data() == nullptr) continue;
    const std::size_t width = column.shape().size() == 1 ? 1 : column.shape()[1];
    const std::size_t row_bytes = width * size_of(column.dtype());
    std::byte* to = static_cast<std::byte*>(column.data()) + first * row_bytes;
    const PointSet::Column* from = points.find(name);
    if (from == nullptr || from->field.count != width) {
      std::memset(to, 0, points.count() * row_bytes);
    } else if (dtype_of(from->field) == column.dtype() && from->field.scale == scale(column) &&
               from->field.bias == offset(column)) {
      std::memcpy(to, from->data.get(), points.count() * row_bytes);
    } else if (convert_values(*from, points.count(), column, to)) {
      rounded.push_back(name);
    }
  }
  return rounded;
}

void add_labels(const Output& cloud, std::size_t rows) {
  if (rows >= UINT32_MAX) throw Error("a tile and its buffer are limited to 4.29 billion points");
  cloud.add(borrowed_label, ONEPATH_UINT8, {static_cast<std::int64_t>(rows)});
  cloud.add(source_rows_label, ONEPATH_UINT32, {static_cast<std::int64_t>(rows)});
}

void fill_labels(const Value& cloud, std::size_t first, std::size_t own) {
  if (auto* borrowed = static_cast<std::uint8_t*>(cloud[borrowed_label].data())) {
    std::fill_n(borrowed, count(cloud), 1);
    std::fill_n(borrowed + first, own, 0);
  }
  if (auto* rows = static_cast<std::uint32_t*>(cloud[source_rows_label].data())) {
    std::fill_n(rows, count(cloud), 0);
    std::iota(rows + first, rows + first + own, 0U);
  }
}

}  // namespace onepath::points::reading
