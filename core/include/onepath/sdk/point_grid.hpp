// Makes a cloud's x, y and z from floating-point coordinates, on either path.
//
// The grid's step is the power of ten that keeps all of their decimals, and at most 0.001. It is
// coarser only where 32 bits cannot span the cloud.
#pragma once

#include <onepath/sdk/grid_axis.hpp>
#include <onepath/sdk/point_columns.hpp>
#include <onepath/sdk/primitives.hpp>

#include <cstdio>

namespace onepath::points {

using ScaledAxes = std::array<ScaledColumn, 3>;
using Grid = std::array<GridAxis, 3>;

namespace detail {

inline constexpr int fewest_decimals = 3;  // whole numbers too are moved and turned by later steps
inline constexpr int most_decimals = 22;   // the last power of ten that float64 holds

// `reduce` gives a thread 64 items in a row. On a GPU, a warp should read neighbouring rows.
ONEPATH_INLINE std::size_t row_of_item(std::size_t item, [[maybe_unused]] std::size_t rows) {
#ifdef __CUDA_ARCH__
  if ((item | 2047) < rows) return item / 2048 * 2048 + item % 64 * 32 + item / 64 % 32;
#endif
  return item;
}

ONEPATH_INLINE double off_whole(double value) { return std::abs(value - nearest_whole(value)); }

struct Extent {
  ONEPATH_INLINE double magnitude(int axis) const { return std::max(-least[axis], most[axis]); }
  // A value may be a few roundings off its grid, as raw * scale + offset is.
  ONEPATH_INLINE double slack(int axis) const { return magnitude(axis) * 0x1p-50; }

  // With at most that many decimals, and 14 digits, so that float64 tells the steps well apart.
  GridAxis grid(int axis, int wanted) const {
    const double room = std::floor(14 - std::log10(std::abs(magnitude(axis))));
    return GridAxis::decimal(static_cast<int>(std::min<double>(wanted, room)), least[axis],
                             most[axis]);
  }

  int fitting(int axis, int wanted) const {
    return GridAxis::decimals_for(grid(axis, wanted).scale());
  }

  double least[3];
  double most[3];
  double off_fewest[3];  // how far any value is from one of the fewest decimals, in its last digit
  std::size_t unplaced;
};

inline Extent measure_extent(const Run& run, const ScaledAxes& axes, std::size_t rows) {
  if (rows == 0) return {};
  const auto around = [=] ONEPATH_SHARED(std::size_t item) {
    const std::size_t row = row_of_item(item, rows);
    const double x = axes[0][row];
    const double y = axes[1][row];
    const double z = axes[2][row];
    return Extent{{x, y, z},
                  {x, y, z},
                  {off_whole(x * 1e3), off_whole(y * 1e3), off_whole(z * 1e3)},
                  x * 0 + y * 0 + z * 0 == 0 ? 0U : 1U};
  };
  const auto join = [] ONEPATH_SHARED(Extent a, const Extent& b) {
    for (int axis = 0; axis < 3; ++axis) {
      a.least[axis] = std::min(a.least[axis], b.least[axis]);
      a.most[axis] = std::max(a.most[axis], b.most[axis]);
      a.off_fewest[axis] = std::max(a.off_fewest[axis], b.off_fewest[axis]);
    }
    a.unplaced += b.unplaced;
    return a;
  };
  const Extent none{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {}, 0};
  return run.read_back(reduce(run, rows, none, around, join));
}

inline bool lies_on(const Run& run, const ScaledAxes& axes, std::size_t rows, const Extent& extent,
                    const Grid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid[axis].holds(extent.least[axis], extent.most[axis])) return false;
  }
  return 0 == count_if(run, rows, [=] ONEPATH_SHARED(std::size_t item) {
           bool is_off = false;
           for (int axis = 0; axis < 3; ++axis) {
             const double value = axes[axis][row_of_item(item, rows)];
             const double slack = extent.slack(axis) + std::abs(grid[axis].offset()) * 0x1p-50;
             is_off |= std::abs(grid[axis].value(grid[axis].raw(value)) - value) > slack;
           }
           return is_off;
         });
}

using Decimals = std::array<int, 3>;

// Those that the values have: from the fewest that matter, to one more than can be kept.
inline Decimals count_decimals(const Run& run, const ScaledAxes& axes, std::size_t rows,
                               const Extent& extent) {
  Decimals first{};
  Decimals last{};
  std::array<double, 3> powers{};
  bool is_known = true;  // as for most surveys, which saves a pass
  for (int axis = 0; axis < 3; ++axis) {
    last[axis] = extent.fitting(axis, most_decimals) + 1;
    first[axis] = std::min(fewest_decimals, last[axis] - 1);
    powers[axis] = std::pow(10.0, first[axis]);
    is_known &= first[axis] == fewest_decimals &&
                extent.off_fewest[axis] <= extent.slack(axis) * powers[axis];
  }
  if (is_known) return first;
  const auto needed = [=] ONEPATH_SHARED(std::size_t item) {
    Decimals found = first;
    for (int axis = 0; axis < 3; ++axis) {
      const double value = axes[axis][row_of_item(item, rows)];
      double power = powers[axis];
      while (found[axis] < last[axis] && off_whole(value * power) > extent.slack(axis) * power) {
        ++found[axis];
        power *= 10;
      }
    }
    return found;
  };
  const auto join = [] ONEPATH_SHARED(Decimals a, const Decimals& b) {
    for (int axis = 0; axis < 3; ++axis) a[axis] = std::max(a[axis], b[axis]);
    return a;
  };
  return run.read_back(reduce(run, rows, first, needed, join));
}

inline void warn_of_rounding(const Run& run, const Extent& extent, int axis, double scale) {
  int widest = 0;
  const auto width = [&](int which) { return extent.most[which] - extent.least[which]; };
  for (const int other : {1, 2}) widest = width(other) > width(widest) ? other : widest;
  std::array<char, 160> text{};
  std::snprintf(text.data(), text.size(),
                "%s runs from %g to %g, so steps and LAS files get %s rounded to multiples of %g",
                axis_names[widest], extent.least[widest], extent.most[widest], axis_names[axis],
                scale);
  run.warn(text.data());
}

// The axes share the most decimals that any has, as far as each can. Their scales stay within a
// factor of 1000, up to which distances are exact.
inline Grid choose_grid(const Run& run, const Extent& extent, const Decimals& own) {
  int shared = fewest_decimals;
  for (int axis = 0; axis < 3; ++axis) shared = std::max(shared, extent.fitting(axis, own[axis]));
  for (int axis = 0; axis < 3; ++axis) shared = std::min(shared, extent.fitting(axis, shared) + 3);
  // Heights that took the nine decimals of degrees would have two metres of room.
  const auto along = [&](int axis) {
    return extent.grid(axis, std::min(shared, std::max(own[axis], fewest_decimals) + 2));
  };
  const Grid grid{along(0), along(1), along(2)};
  for (int axis = 0; axis < 3; ++axis) {
    if (extent.fitting(axis, shared) >= std::min(own[axis], fewest_decimals)) continue;
    warn_of_rounding(run, extent, axis, grid[axis].scale());
    break;
  }
  return grid;
}

}  // namespace detail

// In a plan: adds x, y and z to the output. A compute step must declare dynamic outputs.
inline void plan_grid(const Plan& plan, std::size_t rows) {
  if (rows >= UINT32_MAX) throw Error("a cloud is limited to 4.29 billion points");
  for (const char* axis : axis_names) {
    plan.output().add(axis, ONEPATH_INT32, {static_cast<std::int64_t>(rows)});
    plan.output().set_attribute(axis, "scale", 0.001);  // until the values are known
  }
  plan.reserve_scratch(2 * fold_scratch_bytes<detail::Extent>(rows));
}

// Fills their first `rows`, and sets their scales, their offsets and the cloud's extent. It keeps a
// `preferred` grid on which all points lie, and throws if a coordinate is not finite.
inline void put_on_grid(const Run& run, const ScaledAxes& axes, std::size_t rows,
                        const std::optional<Grid>& preferred = std::nullopt) {
  const detail::Extent extent = detail::measure_extent(run, axes, rows);
  if (extent.unplaced > 0) {
    throw Error(std::to_string(extent.unplaced) + " of the points have a NaN or infinite " +
                "coordinate; leave those out");
  }
  const Grid grid =
      preferred && detail::lies_on(run, axes, rows, extent, *preferred)
          ? *preferred
          : detail::choose_grid(run, extent, detail::count_decimals(run, axes, rows, extent));
  const Output cloud = run.output();
  std::array<std::int32_t*, 3> raw{};
  std::vector<double> box(6);
  for (int axis = 0; axis < 3; ++axis) {
    const GridAxis& along = grid[axis];
    cloud.set_attribute(axis_names[axis], "scale", along.scale());
    cloud.set_attribute(axis_names[axis], "offset", along.offset());
    if (cloud.has(exact_buffers[axis])) {
      cloud.set_attribute(exact_buffers[axis], exact_grid_attribute,
                          std::vector{along.scale(), along.offset()});
    }
    raw[axis] = static_cast<std::int32_t*>(cloud[axis_names[axis]].data());
    box[axis] = along.value(along.raw(extent.least[axis]));
    box[axis + 3] = along.value(along.raw(extent.most[axis]));
  }
  if (rows > 0) cloud.set_attribute("extent", box);
  for_each(run, rows, [=] ONEPATH_SHARED(std::size_t row) {
    for (int axis = 0; axis < 3; ++axis) {
      if (raw[axis] != nullptr) raw[axis][row] = grid[axis].raw(axes[axis][row]);
    }
  });
}

}  // namespace onepath::points
