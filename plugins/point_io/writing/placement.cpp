#include "point_io/writing/placement.hpp"

#include <fmt/core.h>

#include <onepath/sdk/points.hpp>

#include <onepath/sdk/grid_axis.hpp>
#include "point_io/las_cloud.hpp"
#include "point_io/reading/coordinates.hpp"
#include "point_io/reading/crs_options.hpp"

namespace onepath::points::writing {
namespace {

using Triple = std::array<double, 3>;

std::optional<Triple> triple_param(const Call& call, const char* name) {
  const auto given = call.optional_param<std::vector<double>>(name);
  if (!given) return std::nullopt;
  if (given->size() == 1) return Triple{given->front(), given->front(), given->front()};
  if (given->size() == 3) return Triple{(*given)[0], (*given)[1], (*given)[2]};
  throw Error(fmt::format("'{}' takes one number, or three for x, y and z", name));
}

bool regrids(const Call& call) {
  return triple_param(call, "scale") || triple_param(call, "offset");
}

// An offset that is not given stays if the points fit it, and else becomes a round number.
CoordinateGrid asked_grid(const Run& run, CoordinateGrid grid, ConstRawCoordinates points) {
  const reading::RawBounds bounds =
      reading::BlockBounds(points, count(run.input()), run.codec_threads()).all();
  const std::vector<double> extent = bounds.extent(grid);
  const std::optional<Triple> offset = triple_param(run, "offset");
  grid = {triple_param(run, "scale").value_or(grid.scale), offset.value_or(grid.offset)};
  for (std::size_t axis = 0; axis < 3 && !offset && !bounds.is_empty(); ++axis) {
    const double least = extent[axis];
    const double most = extent[axis + 3];
    if (GridAxis(grid.scale[axis], grid.offset[axis]).holds(least, most)) continue;
    const double round = grid.scale[axis] * 1e6;
    grid.offset[axis] = std::round((least + most) / 2 / round) * round;
  }
  return grid;
}

// From the cloud's own integers, so that a point is rounded only once.
void round_to(const Run& run, const Reprojection* move, const CoordinateGrid& grid,
              RawCoordinates to) {
  constexpr std::size_t block_rows = 8192;
  const std::size_t rows = count(run.input());
  const CoordinateGrid old = reading::grid_of(run.input());
  const RawCoordinates from = reading::coordinates_of(run.input());
  run.parallel_for((rows + block_rows - 1) / block_rows, [&](std::size_t block) {
    const std::size_t first = block * block_rows;
    std::vector<Triple> positions(std::min(block_rows, rows - first));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < positions.size(); ++i)
        positions[i][axis] = from[axis][first + i] * old.scale[axis] + old.offset[axis];
    }
    if (move != nullptr) move->transform(positions);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const GridAxis steps(grid.scale[axis], grid.offset[axis]);
      for (std::size_t i = 0; i < positions.size(); ++i) {
        const double value = positions[i][axis];
        if (!steps.holds(value, value)) {
          throw Error(fmt::format(
              "{} does not fit 32 bits with the scale {} and the offset {}; give a larger 'scale' "
              "or a nearer 'offset'",
              axis_names[axis], steps.scale(), steps.offset()));
        }
        to[axis][first + i] = steps.raw(value);
      }
    }
  });
}

}  // namespace

std::vector<Param> Placement::params() {
  std::vector<Param> params = reading::CrsOptions::params();
  params.push_back({.name = "scale",
                    .type = Type::number,
                    .doc = "Round coordinates to this step: one number, or three for x, y and z.",
                    .list = true,
                    .minimum = 0,
                    .above_minimum = true});
  params.push_back({.name = "offset",
                    .type = Type::number,
                    .doc = "Where those steps start. By default the cloud's, if the points fit.",
                    .list = true});
  return params;
}

void Placement::check(const Call& call) {
  triple_param(call, "scale");
  triple_param(call, "offset");
}

void Placement::plan(const Plan& plan) {
  const Value cloud = plan.input();
  const reading::CrsOptions options(plan);
  const StatedCrs stated = StatedCrs::of(cloud);
  options.result(stated);
  if (options.reprojection(stated) == nullptr && !regrids(plan)) return;
  for (const char* axis : axis_names) {
    const Buffer column = cloud.read(axis);
    if (column.dtype() != ONEPATH_INT32 || !column.is_dense())
      throw Error(fmt::format("'{}' is not a dense column of scaled int32", axis));
  }
}

Placement::Placement(const Run& run)
    : count_(count(run.input())), grid_(reading::grid_of(run.input())) {
  const Value cloud = run.input();
  const reading::CrsOptions options(run);
  const StatedCrs stated = StatedCrs::of(cloud);
  if (options.reprojects() || run.optional_param<std::string>("source_crs") ||
      cloud.attribute<bool>(crs_changed_attribute).value_or(false)) {
    new_crs_ = options.result(stated);
  }
  const Reprojection* move = options.reprojection(stated);
  if (move == nullptr && !regrids(run)) return;

  moved_ = std::make_unique_for_overwrite<std::int32_t[]>(3 * count_);
  const RawCoordinates to{moved_.get(), moved_.get() + count_, moved_.get() + 2 * count_};
  ConstRawCoordinates points = reading::as_const(reading::coordinates_of(cloud));
  if (move != nullptr) {
    if (!move->warning().empty()) run.warn(move->warning());
    grid_ = move->apply(grid_, points, to, count_, run.codec_threads());
    points = reading::as_const(to);
  }
  if (!regrids(run)) return;
  grid_ = asked_grid(run, grid_, points);
  round_to(run, move, grid_, to);
}

}  // namespace onepath::points::writing
