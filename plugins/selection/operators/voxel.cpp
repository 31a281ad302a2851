// points.voxel
#include <onepath/sdk/point_columns.hpp>

#include "kernels/rows.hpp"
#include "kernels/voxels.hpp"
#include "operators/attributes.hpp"
#include "operators/cloud.hpp"

namespace onepath::selection {
namespace {

bool moves_to_centers(const Call& call) { return call.param<std::string>("mode") == "center"; }

Pick pick_of(const Call& call) {
  const auto mode = call.param<std::string>("mode");
  if (mode == "nearest_center") return Pick::nearest_center;
  return mode == "nearest_centroid" ? Pick::nearest_centroid : Pick::first;
}

Lattices voxel_lattices(const Run& run) {
  const auto cell = run.param<double>("cell");
  std::optional<Vector> origin = origin_of(run, 3);
  if (!origin) {
    origin = first_own_point(run, run.input(), 3);
    for (double& corner : *origin) corner -= cell / 2;
  }
  const Coordinates coordinates(run.input());
  Lattices lattices;
  for (int axis = 0; axis < 3; ++axis)
    lattices[axis] = Lattice(coordinates.grid[axis], cell, (*origin)[axis]);
  return lattices;
}

void center_points(const Run& run, const Lattices& lattices, const Bounds& bounds) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const std::int32_t raw : {bounds.low[axis], bounds.high[axis]}) {
      const double center = lattices[axis].center(raw);
      if (center > INT32_MIN - 0.5 && center <= INT32_MAX + 0.5) continue;
      throw Error(std::string("the centre of a voxel lies beyond what ") + axis_names.at(axis) +
                  R"( can hold; use a smaller 'cell', or "mode": "nearest_center")");
    }
    const Buffer column = run.output()[axis_names.at(axis)];
    if (column.data() != nullptr)
      move_to_centers(run, lattices[axis], column.as<std::int32_t>(), column.size());
  }
}

// A raster must still cover the points that have moved outwards.
void widen_extent(const Run& run, const Lattices& lattices) {
  const std::optional<Box> extent = box_of(run.input(), BoxKind::extent);
  if (!extent) return;
  const Coordinates coordinates(run.input());
  Box centers = *extent;
  for (Vector* corner : {&centers.low, &centers.high}) {
    for (int axis = 0; axis < 3; ++axis) {
      const Axis grid = coordinates.grid[axis];
      const double raw = std::clamp(std::round(grid.raw((*corner)[axis])), -0x1p31, 0x1p31);
      (*corner)[axis] = grid.value(static_cast<double>(center_on_grid(lattices[axis], raw)));
    }
  }
  set_box(run.output(), BoxKind::extent, joined(*extent, centers));
}

struct Voxel {
  static Declaration declare() {
    Declaration declared = cloud_operator(
        "points.voxel", "Keep one point in each cube of a grid.",
        {{.name = "cell",
          .type = Type::number,
          .doc = "The side of a cube.",
          .default_json = "0.001",
          .minimum = 0,
          .above_minimum = true},
         {.name = "mode",
          .type = Type::string,
          .doc = "Which point stays. With center it is the first, moved to the cube's centre.",
          .default_json = R"("center")",
          .choices = {"first", "center", "nearest_center", "nearest_centroid"}},
         {.name = "origin",
          .type = Type::json,
          .doc = R"(A corner of a cube, or "first_point" to centre one on that point.)",
          .default_json = "[0,0,0]"},
         points::allow_degrees_param()});
    declared.dynamic_outputs = true;
    return declared;
  }

  static void check(const Call& call) { origin_of(call, 3); }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const std::size_t count = points::count(cloud);
    points::refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
    Coordinates::plan(cloud);
    if (!origin_of(plan, 3)) points::Ownership::plan(cloud);
    plan_marks(plan);
    if (moves_to_centers(plan)) {
      for (const char* name : axis_names) mark_changed(plan.output(), name);
    }
    plan.reserve_scratch(2 * bounds_scratch_bytes(count) +
                         voxel_scratch_bytes(count, pick_of(plan)));
    estimate(plan, count, pick_of(plan) == Pick::first ? 60 : 100);
  }

  static void run(const Run& run) {
    if (points::count(run.input()) == 0) return keep_marked(run, nullptr);
    const Lattices lattices = voxel_lattices(run);
    const Bounds bounds = find_bounds(run, run.input());
    keep_marked(run, mark_in_voxels(run, lattices, bounds, pick_of(run)));
    if (!moves_to_centers(run)) return;
    center_points(run, lattices, bounds);
    widen_extent(run, lattices);
  }
};

ONEPATH_OPERATOR(Voxel);

}  // namespace
}  // namespace onepath::selection
