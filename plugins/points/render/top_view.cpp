#include "render/top_view.hpp"

#include <onepath/sdk/point_columns.hpp>

#include <atomic>
#include <cmath>
#include <functional>

namespace onepath::points {
namespace {

struct Extent {
  double west = HUGE_VAL;
  double east = -HUGE_VAL;
  double south = HUGE_VAL;
  double north = -HUGE_VAL;

  Extent joined(const Extent& other) const {
    return {std::min(west, other.west), std::max(east, other.east), std::min(south, other.south),
            std::max(north, other.north)};
  }
};

std::uint32_t fitting_size(double longer, double shorter, std::size_t points) {
  constexpr double points_per_pixel = 4;
  const double aspect = shorter > 0 ? longer / shorter : 1;
  const double size = std::sqrt(static_cast<double>(points) / points_per_pixel * aspect);
  return static_cast<std::uint32_t>(std::clamp(size, 16.0, 2048.0));
}

}  // namespace

TopView::TopView(const Run& run, const Value& cloud, std::optional<std::uint32_t> size) {
  const ScaledColumn x(cloud["x"]);
  const ScaledColumn y(cloud["y"]);
  const ScaledColumn z(cloud["z"]);
  const std::size_t points = count(cloud);
  const Ownership ownership(cloud);
  const auto is_placed = [&](std::size_t row) {
    return ownership.is_own(row) && std::isfinite(x[row] + y[row] + z[row]);
  };
  const Extent extent = *reduce(
      run, points, Extent(),
      [&](std::size_t row) {
        return is_placed(row) ? Extent{x[row], x[row], y[row], y[row]} : Extent();
      },
      std::mem_fn(&Extent::joined));

  const double wide = extent.east - extent.west;
  const double tall = extent.north - extent.south;
  const double longer = std::max(wide, tall);
  const bool has_size = longer > 0 && std::isfinite(longer);
  const std::uint32_t side =
      size.value_or(fitting_size(longer, has_size ? std::min(wide, tall) : 0, points));
  // Which of `pixels` a distance from the west or north edge falls into.
  const auto pixel = [&](double distance, std::uint32_t pixels) {
    return has_size ? std::min(static_cast<std::uint32_t>(distance / longer * side), pixels - 1)
                    : 0;
  };
  width = pixel(wide, side) + 1;
  height = pixel(tall, side) + 1;

  rows.assign(std::size_t{width} * height, no_point);
  for_each(run, points, [&](std::size_t index) {
    if (!is_placed(index)) return;
    const auto row = static_cast<std::uint32_t>(index);
    const std::size_t line = pixel(extent.north - y[row], height);
    const std::atomic_ref shown(rows[line * width + pixel(x[row] - extent.west, width)]);
    std::uint32_t other = shown.load(std::memory_order_relaxed);
    while (other == no_point || z[row] > z[other] || (z[row] == z[other] && row < other)) {
      if (shown.compare_exchange_weak(other, row, std::memory_order_relaxed)) break;
    }
  });
}

}  // namespace onepath::points
