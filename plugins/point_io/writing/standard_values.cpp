#include "point_io/writing/standard_values.hpp"

#include <cmath>
#include <limits>
#include <onepath/sdk/point_columns.hpp>

#include "point_io/las_cloud.hpp"
#include "point_io/writing/columns.hpp"

namespace onepath::points::writing {
namespace {

template <class T>
bool store_exactly(const ScaledColumn& values, double factor, std::span<T> to) {
  const bool rounds = factor == UINT16_MAX;
  for (std::size_t row = 0; row < to.size(); ++row) {
    const double value = rounds ? std::rint(values[row] * factor) : values[row] * factor;
    if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      const bool fits = value >= Limits::min() && value < static_cast<double>(Limits::max()) + 1;
      if (!fits || value != std::rint(value)) return false;
    }
    to[row] = static_cast<T>(value);
  }
  return true;
}

// The three channels decide together, so that a dark one is not taken for another range.
double colour_factor(const Value& cloud, const Buffer& column) {
  if (size_of(column.dtype()) == 1) return 257;
  double most = 0;
  for (const std::string& name : column_names(cloud)) {
    if (!is_colour(name) || (name == "nir") != (column.name() == "nir")) continue;
    const Buffer channel = cloud[name];
    if (channel.data() == nullptr || channel.dtype() == ONEPATH_UINT16) return 1;
    const ScaledColumn values(channel);
    for (std::size_t row = 0, rows = count(cloud); row < rows; ++row)
      most = std::max(most, values[row]);
  }
  const bool is_real = column.dtype() == ONEPATH_FLOAT32 || column.dtype() == ONEPATH_FLOAT64;
  if (is_real && most <= 1) return UINT16_MAX;
  return most <= UINT8_MAX ? 257 : 1;
}

}  // namespace

std::optional<las::Bytes> as_standard_values(const Value& cloud, const las::Field& field) {
  const Buffer column = cloud[field.name];
  if (values_per_point(column) != 1) return std::nullopt;
  const double factor = is_colour(field.name) ? colour_factor(cloud, column) : 1;
  las::Bytes bytes(column.size() * field.size());
  const bool fits =
      with_real_type(las_dtypes.at(static_cast<std::size_t>(field.type)), [&](auto zero) {
        const std::span to(reinterpret_cast<decltype(zero)*>(bytes.data()), column.size());
        return store_exactly(ScaledColumn(column), factor, to);
      });
  return fits ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace onepath::points::writing
