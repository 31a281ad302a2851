#include "point_io/projection/reprojection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include <onepath/sdk/grid_axis.hpp>
#include "point_io/projection/once_per_batch.hpp"
#include "point_io/projection/proj.hpp"

namespace onepath::points {
namespace {

using Position = Reprojection::Position;

constexpr std::size_t rows_per_block = 8192;

// Where some transformed points lie, and which of them failed.
struct Outcome {
  void add(std::size_t row, const Position& at) {
    const bool is_finite = std::isfinite(at[0] + at[1] + at[2]);
    merge(is_finite ? Outcome{at, at} : Outcome{.failures = 1, .first_failure = row});
  }

  void merge(const Outcome& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], other.least[axis]);
      most[axis] = std::max(most[axis], other.most[axis]);
    }
    failures += other.failures;
    first_failure = std::min(first_failure, other.first_failure);
  }

  Position least{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Position most{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  std::size_t failures = 0;
  std::size_t first_failure = SIZE_MAX;
};

Position position_of(const CoordinateGrid& grid, ConstRawCoordinates raw, std::size_t row) {
  const auto along = [&](std::size_t axis) {
    return raw[axis][row] * grid.scale[axis] + grid.offset[axis];
  };
  return {along(0), along(1), along(2)};
}

// Heights mostly stay as they are, and then so do their integers.
std::array<GridAxis, 3> axes_for(const Outcome& all, int decimals, const CoordinateGrid& old) {
  const auto fitted = [&](std::size_t axis, int wanted) {
    return GridAxis::decimal(wanted, all.least[axis], all.most[axis]);
  };
  const GridAxis old_z(old.scale[2], old.offset[2]);
  const bool z_fits = old_z.holds(all.least[2], all.most[2]);
  return {fitted(0, decimals), fitted(1, decimals),
          z_fits ? old_z : fitted(2, GridAxis::decimals_for(old.scale[2]))};
}

bool has_heights(const std::string& definition) {
  const std::string wkt = look_up_crs(definition).wkt;
  return wkt.find("VERT_CS[") != std::string::npos || wkt.find("VERTCRS[") != std::string::npos ||
         wkt.find("llipsoidal height") != std::string::npos;
}

}  // namespace

struct Reprojection::State {
  std::unique_ptr<Transformer> take_transformer() {
    std::unique_lock lock(mutex);
    if (idle.empty()) {
      lock.unlock();
      return make_transformer(source_definition, target_definition);
    }
    std::unique_ptr<Transformer> taken = std::move(idle.back());
    idle.pop_back();
    return taken;
  }

  void give_back(std::unique_ptr<Transformer> transformer) {
    const std::lock_guard lock(mutex);
    idle.push_back(std::move(transformer));
  }

  // As fine as the old grid, within what surveys need and int32 can span.
  int decimals_for(const CoordinateGrid& grid) const {
    constexpr double finest = 1e-4;
    constexpr double coarsest = 1e-2;
    const double step = std::min(std::abs(grid.scale[0]), std::abs(grid.scale[1]));
    const double metres = std::clamp(step * source.metres_per_unit, finest, coarsest);
    return GridAxis::decimals_for(metres / target.metres_per_unit);
  }

  std::string source_definition;
  std::string target_definition;
  Transformer::End source;
  Transformer::End target;
  std::string warning;
  std::mutex mutex;
  std::vector<std::unique_ptr<Transformer>> idle;
};

const Reprojection& Reprojection::between(const Call& call, const std::string& source,
                                          const std::string& target) {
  const std::string key = fmt::format("points.reprojection {} {}{}", source.size(), source, target);
  return once_per_batch<Reprojection>(
      call, key, [&] { return std::make_unique<Reprojection>(source, target); });
}

Reprojection::Reprojection(const std::string& source, const std::string& target)
    : state_(std::make_unique<State>()) {
  state_->source_definition = source;
  state_->target_definition = target;
  std::unique_ptr<Transformer> first = state_->take_transformer();
  state_->source = first->source();
  state_->target = first->target();
  if (first->is_ballpark()) {
    state_->warning = fmt::format(
        "PROJ has no datum shift or geoid grid from '{}' to '{}', so the points can be off by many "
        "metres; install the grid in PROJ's data folder",
        state_->source.name, state_->target.name);
  } else if (has_heights(target) && !has_heights(source)) {
    state_->warning = fmt::format(
        "'{}' states no vertical CRS, so the heights are labelled as in '{}' but not changed; if "
        "they differ, give \"source_crs\" with both parts",
        state_->source.name, state_->target.name);
  }
  state_->give_back(std::move(first));
}

Reprojection::~Reprojection() = default;

const std::string& Reprojection::warning() const { return state_->warning; }

void Reprojection::transform(std::span<Position> positions) const {
  std::unique_ptr<Transformer> transformer = state_->take_transformer();
  transformer->transform(positions);
  state_->give_back(std::move(transformer));
}

CoordinateGrid Reprojection::apply(const CoordinateGrid& grid, ConstRawCoordinates from,
                                   RawCoordinates to, std::size_t count,
                                   const codec::ParallelFor& parallel_for) const {
  const int decimals = state_->decimals_for(grid);
  if (count == 0) {
    const double scale = GridAxis::scale_of(decimals);
    return {{scale, scale, grid.scale[2]}, {0, 0, grid.offset[2]}};
  }
  const auto positions = std::make_unique_for_overwrite<Position[]>(count);
  std::vector<Outcome> blocks((count + rows_per_block - 1) / rows_per_block);
  const auto rows_of = [&](std::size_t block) {
    return std::pair(block * rows_per_block, std::min(count, (block + 1) * rows_per_block));
  };
  parallel_for(blocks.size(), [&](std::size_t block) {
    const auto [first, end] = rows_of(block);
    for (std::size_t row = first; row < end; ++row) positions[row] = position_of(grid, from, row);
    transform({&positions[first], end - first});
    Outcome outcome;
    for (std::size_t row = first; row < end; ++row) outcome.add(row, positions[row]);
    blocks[block] = outcome;
  });

  Outcome all;
  for (const Outcome& block : blocks) all.merge(block);
  if (all.failures > 0) {
    const Position first = position_of(grid, from, all.first_failure);
    throw Error(fmt::format(
        "{} of {} points cannot be transformed from '{}' to '{}', the first at ({:.12g}, {:.12g}); "
        "if the file's CRS is wrong, give \"source_crs\"",
        all.failures, count, state_->source.name, state_->target.name, first[0], first[1]));
  }

  const std::array<GridAxis, 3> axes = axes_for(all, decimals, grid);
  parallel_for(blocks.size(), [&](std::size_t block) {
    const auto [first, end] = rows_of(block);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t row = first; row < end; ++row)
        to[axis][row] = axes[axis].raw(positions[row][axis]);
    }
  });
  return {{axes[0].scale(), axes[1].scale(), axes[2].scale()},
          {axes[0].offset(), axes[1].offset(), axes[2].offset()}};
}

}  // namespace onepath::points
