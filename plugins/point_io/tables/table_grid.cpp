#include "point_io/tables/table_grid.hpp"

#include <fmt/core.h>

#include "point_io/projection/grid_axis.hpp"
#include "point_io/tables/dense_values.hpp"
#include "point_io/tables/table_cloud.hpp"

namespace onepath::points {
namespace {

constexpr std::size_t share_rows = 1 << 15;
constexpr int fewest_decimals = 3;  // whole numbers too are moved and turned by later steps
constexpr int most_decimals = 22;   // the last power of ten that float64 holds

std::size_t share_count(std::size_t rows) { return (rows + share_rows - 1) / share_rows; }

// Calls visit(share, axis, values).
template <class Visit>
void for_each_share(const Run& run, const StoredAxes& axes, std::size_t rows, Visit visit) {
  run.parallel_for(share_count(rows), [&](std::size_t share) {
    const std::size_t first = share * share_rows;
    std::vector<double> spare;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      visit(share, axis, axes[axis].values(first, std::min(share_rows, rows - first), spare));
    }
  });
}

struct AxisSpread {
  // A value may be a few roundings off its decimal, as raw * scale + offset is.
  static AxisSpread of(std::span<const double> values) {
    AxisSpread spread;
    for (const double value : values) {
      spread.least = std::min(spread.least, value);
      spread.most = std::max(spread.most, value);
    }
    const double slack = spread.magnitude() * 0x1p-50;
    double power = 1;
    for (const double value : values) {
      while (spread.decimals < most_decimals &&
             std::abs(value * power - std::rint(value * power)) > slack * power) {
        ++spread.decimals;
        power *= 10;
      }
    }
    return spread;
  }

  void add(const AxisSpread& other) {
    *this = {std::min(least, other.least), std::max(most, other.most),
             std::max(decimals, other.decimals)};
  }

  double magnitude() const { return std::max(std::abs(least), std::abs(most)); }

  // With at most that many decimals, and 14 digits, so that float64 tells the steps well apart.
  GridAxis grid(int wanted) const {
    const double room = std::floor(14 - std::log10(magnitude()));
    return GridAxis::decimal(static_cast<int>(std::min<double>(wanted, room)), least, most);
  }

  int fitting(int wanted) const { return GridAxis::decimals_for(grid(wanted).scale()); }

  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  int decimals = 0;  // that the values have
};

using Spreads = std::array<AxisSpread, 3>;

Spreads measure_spreads(const Run& run, const StoredAxes& axes, std::size_t rows) {
  if (rows == 0) return {{{0, 0}, {0, 0}, {0, 0}}};
  std::vector<Spreads> shares(share_count(rows));
  for_each_share(run, axes, rows, [&](std::size_t share, std::size_t axis, auto values) {
    shares[share][axis] = AxisSpread::of(values);
  });
  Spreads all;
  for (const Spreads& share : shares) {
    for (std::size_t axis = 0; axis < 3; ++axis) all[axis].add(share[axis]);
  }
  return all;
}

// The axes share the most decimals that any has, as far as each can. Their scales stay within a
// factor of 1000, up to which distances are exact.
int shared_decimals(const Spreads& spreads) {
  int decimals = fewest_decimals;
  for (const AxisSpread& spread : spreads) {
    decimals = std::max(decimals, spread.fitting(spread.decimals));
  }
  for (const AxisSpread& spread : spreads) {
    decimals = std::min(decimals, spread.fitting(decimals) + 3);
  }
  return decimals;
}

void warn_if_coarse(const Run& run, const Spreads& spreads, int decimals) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const AxisSpread& spread = spreads[axis];
    if (spread.fitting(decimals) >= std::min(spread.decimals, fewest_decimals)) continue;
    const auto* widest = std::ranges::max_element(
        spreads, {}, [](const AxisSpread& each) { return each.most - each.least; });
    return run.warn(fmt::format(
        "{} runs from {:g} to {:g}, so steps and LAS files get {} rounded to multiples of {:g}",
        axis_names[widest - spreads.data()], widest->least, widest->most, axis_names[axis],
        spread.grid(decimals).scale()));
  }
}

}  // namespace

std::span<const double> StoredAxis::values(std::size_t first, std::size_t count,
                                           std::vector<double>& spare) const {
  const std::byte* from = data + first * size_of(dtype);
  if (dtype == ONEPATH_FLOAT64) return {reinterpret_cast<const double*>(from), count};
  spare.resize(count);
  convert_dense(from, dtype, spare.data(), ONEPATH_FLOAT64, count);
  return spare;
}

std::vector<std::uint32_t> find_unplaced(const Run& run, const StoredAxes& axes, std::size_t rows) {
  std::vector<std::vector<std::uint32_t>> shares(share_count(rows));
  for_each_share(run, axes, rows, [&](std::size_t share, std::size_t, auto values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isfinite(values[i])) continue;
      shares[share].push_back(static_cast<std::uint32_t>(share * share_rows + i));
    }
  });
  std::vector<std::uint32_t> all;
  for (std::vector<std::uint32_t>& share : shares) {
    std::ranges::sort(share);
    std::ranges::unique_copy(share, std::back_inserter(all));
  }
  return all;
}

void put_on_grid(const Run& run, const StoredAxes& axes, std::size_t rows) {
  const Output cloud = run.output();
  const Spreads spreads = measure_spreads(run, axes, rows);
  const int decimals = shared_decimals(spreads);
  warn_if_coarse(run, spreads, decimals);
  std::vector<GridAxis> grids;
  std::array<std::int32_t*, 3> raw{};
  std::vector<double> extent(6);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // Heights that took the nine decimals of degrees would have two metres of room.
    const int useful = std::max(spreads[axis].decimals, fewest_decimals) + 2;
    const GridAxis& grid = grids.emplace_back(spreads[axis].grid(std::min(decimals, useful)));
    cloud.set_attribute(axis_names[axis], "scale", grid.scale());
    cloud.set_attribute(axis_names[axis], "offset", grid.offset());
    cloud.set_attribute(exact_buffers[axis], read_grid_attribute,
                        std::vector{grid.scale(), grid.offset()});
    raw[axis] = static_cast<std::int32_t*>(cloud[axis_names[axis]].data());
    extent[axis] = grid.raw(spreads[axis].least) * grid.scale() + grid.offset();
    extent[axis + 3] = grid.raw(spreads[axis].most) * grid.scale() + grid.offset();
  }
  if (rows > 0) cloud.set_attribute("extent", extent);
  for_each_share(run, axes, rows, [&](std::size_t share, std::size_t axis, auto values) {
    if (raw[axis] == nullptr) return;
    std::ranges::transform(values, raw[axis] + share * share_rows,
                           [grid = grids[axis]](double value) { return grid.raw(value); });
  });
}

}  // namespace onepath::points
