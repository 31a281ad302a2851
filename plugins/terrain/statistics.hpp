// Statistics of the points around each cell's centre.
#pragma once

#include <array>

#include "cloud.hpp"
#include "gaps.hpp"

namespace onepath::terrain {

enum class Statistic : std::uint8_t { min, max, mean, idw, count, stdev };
inline constexpr std::array statistic_names{"min", "max", "mean", "idw", "count", "stdev"};
inline constexpr std::size_t statistic_count = statistic_names.size();

// Not NaN, and so far from infinite that a sum of a few is finite too.
ONEPATH_INLINE bool is_usable(double value) { return std::abs(value) < 1e300; }

struct Summary {
  // The cells around a point's own whose centres it can lie near enough to.
  std::int64_t reach(double cell) const {
    return is_binned ? 0 : rounded_down(std::min(radius / cell + 0.5, 0x1p50));
  }

  std::size_t scratch_bytes(std::size_t points, std::size_t cells) const;

  // A band for each statistic. `cover` holds every point: one on its edge counts as inside.
  Layer of(const Run& run, const Buffer& column, const Lattice& lattice, const Block& block,
           const Block& cover) const;

  Statistic statistics[statistic_count];
  std::size_t bands;
  bool is_binned;  // a cell takes the points inside it, and not those within the radius
  double radius;
  double power;
};

}  // namespace onepath::terrain
