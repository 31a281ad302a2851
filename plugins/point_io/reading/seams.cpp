#include "point_io/reading/seams.hpp"

#include <optional>

namespace onepath::points::reading {
namespace {

// A wider one is a missing tile.
double widest_gap(const Box& tile) { return std::max(tile.side(0), tile.side(1)) / 2; }

// `next` lies further along the axis, and they have most of one's side in common.
bool is_followed_by(const Box& first, const Box& next, std::size_t axis) {
  const std::size_t across = 1 - axis;
  return next.min[axis] > first.min[axis] && next.max[axis] > first.max[axis] &&
         first.overlap(next).side(across) > std::min(first.side(across), next.side(across)) / 2 &&
         next.min[axis] - first.max[axis] <= std::min(widest_gap(first), widest_gap(next));
}

// The first multiple of ..., 1000, 500, 100, 50, 10, ... from `low` to `high`, if they are in
// order.
std::optional<double> roundest_between(double low, double high) {
  const double magnitude = std::max(std::abs(low), std::abs(high));
  const double noise = magnitude * 1e-13;
  if (high < low - noise) return std::nullopt;
  if (low <= 0 && high >= 0) return 0;
  for (auto digits = static_cast<int>(std::log10(magnitude));; --digits) {
    for (const double factor : {5.0, 1.0}) {
      const double step = factor * std::pow(10.0, digits);
      const double multiple = std::ceil((low - noise) / step) * step;
      if (multiple <= high + noise || step <= noise) return multiple;
    }
  }
}

}  // namespace

Box surroundings_of(const Box& tile) { return tile.widened(widest_gap(tile)); }

Box seams_of(const Box& tile, std::span<const Box> others) {
  Box seams;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    double before = -HUGE_VAL;
    double after = HUGE_VAL;
    for (const Box& other : others) {
      if (is_followed_by(other, tile, axis)) before = std::max(before, other.max[axis]);
      if (is_followed_by(tile, other, axis)) after = std::min(after, other.min[axis]);
    }
    if (std::isfinite(before))
      seams.min[axis] = roundest_between(before, tile.min[axis]).value_or(HUGE_VAL);
    if (std::isfinite(after))
      seams.max[axis] = roundest_between(tile.max[axis], after).value_or(-HUGE_VAL);
  }
  return seams;
}

}  // namespace onepath::points::reading
