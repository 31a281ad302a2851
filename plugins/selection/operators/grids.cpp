#include "operators/grids.hpp"

namespace onepath::selection {
namespace {

constexpr int most_subdivisions = 1000;

bool has_every_step(Axis grid, std::span<const Stretch> stretches) {
  return std::ranges::all_of(stretches, [&](const Stretch& stretch) {
    const Axis change = change_between(stretch.axis, grid);
    return is_whole(change.scale) && is_whole(change.offset);
  });
}

}  // namespace

double in_decimal(double number) {
  const double units = std::pow(10.0, 14 - std::floor(std::log10(std::abs(number))));
  const double decimal = std::round(number * units) / units;
  return snapped(decimal / number) == 1 ? decimal : number;
}

std::optional<Axis> axis_holding(Axis axis, double low, double high) {
  // The offset moves by whole steps, so that the grid stays, and by a round number if that will do.
  const double middle = axis.raw(low / 2 + high / 2);
  for (const double steps : {0.0, std::round(middle / 1e6) * 1e6, std::ceil(middle)}) {
    const Axis moved{axis.scale, axis.value(steps)};
    const auto holds = [&](double value) {
      return moved.raw(value) + 0.5 >= -0x1p31 && moved.raw(value) + 0.5 < 0x1p31;
    };
    if (holds(low) && holds(high)) return moved;
  }
  return std::nullopt;
}

Axis change_between(Axis from, Axis to) {
  const double size = std::max(std::abs(from.offset), std::abs(to.offset)) / std::abs(to.scale);
  return {snapped(from.scale / to.scale), snapped(to.raw(from.offset), size)};
}

double coarsest_scale(const Value& cloud) {
  return cloud.has(points::exact_buffers[0]) ? 0.001 : 0;
}

std::optional<CommonGrid> common_grid(std::span<const Stretch> stretches, double coarsest) {
  Axis finest = stretches[0].axis;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const Stretch& stretch : stretches) {
    if (std::abs(stretch.axis.scale) < std::abs(finest.scale)) finest = stretch.axis;
    for (const double raw : {stretch.low, stretch.high}) {
      low = std::min(low, stretch.axis.value(raw));
      high = std::max(high, stretch.axis.value(raw));
    }
  }
  for (int parts = 1; parts <= most_subdivisions; ++parts) {
    const double scale = parts == 1 ? finest.scale : in_decimal(finest.scale / parts);
    const Axis grid{scale, stretches[0].axis.offset};
    if (!has_every_step(grid, stretches)) continue;
    if (const auto holding = axis_holding(grid, low, high)) return CommonGrid{*holding, true};
    break;
  }
  do {
    if (const auto holding = axis_holding(finest, low, high)) return CommonGrid{*holding, false};
    finest.scale = in_decimal(finest.scale * 10);
  } while (std::abs(finest.scale) <= coarsest);
  return std::nullopt;
}

}  // namespace onepath::selection
