// points.split
#include <onepath/sdk/point_columns.hpp>

#include "kernels/bounds.hpp"
#include "kernels/columns.hpp"
#include "kernels/faults.hpp"
#include "operators/cloud.hpp"

namespace onepath::selection {
namespace {

using points::part_label;

// An earlier split's numbers stay, ahead of the new ones.
std::int64_t earlier_numbers(const Value& cloud) {
  return cloud.has(part_label) ? lane_count(cloud[part_label]) : 0;
}

std::optional<std::string> splitting_column(const Call& call) {
  const auto wanted = call.optional_param<std::string>("column");
  return wanted ? std::optional(points::find_column(call.input(), *wanted)) : std::nullopt;
}

void label_by_grid(const Run& run, std::int64_t first_lane) {
  const Value cloud = run.input();
  const auto length = run.param<double>("length");
  const std::optional<Vector> given = origin_of(run, 2);
  const Vector origin = given ? *given : first_own_point(run, cloud, 2);
  const auto can_name = [](double number) { return is_whole(number) && std::abs(number) < 0x1p53; };
  const bool names_corners = given && can_name(length) && std::ranges::all_of(origin, can_name);
  for (int axis = 0; axis < 2; ++axis) {
    const Lane from(cloud[axis_names.at(axis)]);
    label_cells(run, from, Lattice(from.axis(), length, origin[axis]),
                names_corners ? Axis{length, origin[axis]} : Axis{},
                Lane(run.output()[part_label], first_lane + axis), points::count(cloud));
  }
}

struct Split {
  static Declaration declare() {
    Declaration declared = cloud_operator(
        "points.split", "Divide a cloud into parts, for a writer with {part} in its path.",
        {{.name = "length",
          .type = Type::number,
          .doc = "The side of the squares of a grid.",
          .default_json = "1000",
          .minimum = 0,
          .above_minimum = true,
          .excludes = "column"},
         {.name = "origin",
          .type = Type::json,
          .doc = R"(A corner of a square: [x, y] or "first_point".)",
          .default_json = "[0,0]",
          .excludes = "column"},
         {.name = "column",
          .type = Type::string,
          .doc = "Instead of a grid: one part for each value of this column of whole numbers."},
         points::allow_degrees_param()});
    declared.where = Where::refused;  // the other points would have no part
    return declared;
  }

  static void check(const Call& call) { origin_of(call, 2); }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const std::size_t count = points::count(cloud);
    const std::optional<std::string> column = splitting_column(plan);
    if (column) {
      if (lane_count(cloud.read(*column)) != 1)
        throw Error("'" + *column + "' has several values for each point; split by another column");
      plan.reserve_scratch(fault_scratch_bytes(count));
    } else {
      points::refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
      Coordinates::plan(cloud, 2);
    }
    if (origin_of(plan, 2)) {
      plan.allow_chunks(count);
    } else {
      points::Ownership::plan(cloud);
      plan.reserve_scratch(bounds_scratch_bytes(count));
    }
    if (cloud.has(part_label)) cloud.read(part_label);
    const std::int64_t numbers = earlier_numbers(cloud) + (column ? 1 : 2);
    const auto rows = static_cast<std::int64_t>(count);
    plan.output().inherit(cloud);
    plan.output().add(part_label, ONEPATH_INT64, numbers == 1 ? Shape{rows} : Shape{rows, numbers});
    estimate(plan, count, 8);
  }

  static void run(const Run& run) {
    const Value cloud = run.input();
    const std::size_t count = points::count(cloud);
    const Buffer parts = run.output()[part_label];
    const std::int64_t earlier = earlier_numbers(cloud);
    for (std::int64_t lane = 0; lane < earlier; ++lane)
      convert(run, Lane(cloud[part_label], lane), Lane(parts, lane), count);
    const std::optional<std::string> column = splitting_column(run);
    if (!column) return label_by_grid(run, earlier);
    if (!label_values(run, Lane(cloud[*column]), Lane(parts, earlier), count)) {
      throw Error("'" + *column + "' has a value that is no whole number within int64; " +
                  "make a column of such numbers with expr, and split by that");
    }
  }
};

ONEPATH_OPERATOR(Split);

}  // namespace
}  // namespace onepath::selection
