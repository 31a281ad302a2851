// points.from_memory and points.to_memory
#include <fmt/format.h>

#include <onepath/sdk/point_rows.hpp>

#include "kernels/coordinates.hpp"
#include "operators/attributes.hpp"
#include "operators/cloud.hpp"

namespace onepath::selection {
namespace {

constexpr const char* grid_attribute = "grid";  // of a float column: a scale and an offset
// Of x, y and z: the identity of the storage that was filled from the exact coordinates.
constexpr const char* as_given_attribute = "@exact.identity";

Declaration memory_operator(std::string name, std::string doc) {
  Declaration declared = cloud_operator(std::move(name), std::move(doc), {});
  declared.where = Where::refused;
  return declared;
}

struct FromMemory {
  static Declaration declare() {
    Declaration declared =
        memory_operator("points.from_memory",
                        "Put a program's x, y and z on a grid. An input step adds this step.");
    declared.dynamic_outputs = true;
    return declared;
  }

  static void check_columns(const Value& cloud) {
    for (const char* axis : axis_names) {
      if (!cloud.has(axis)) throw Error(fmt::format("the cloud has no column '{}'", axis));
      points::read_scalar_column(cloud, axis);
    }
    for (const std::string& name : points::row_buffer_names(cloud)) {
      const Buffer column = cloud[name];
      const Shape& shape = column.shape();
      if (shape.empty() || shape.size() > 2 || shape[0] != cloud["x"].shape()[0]) {
        throw Error(fmt::format("'{}' has the shape ({}), and there are {} points", name,
                                fmt::join(shape, ", "), points::count(cloud)));
      }
      if (guarded([&] { with_real_type(column.dtype(), [](auto) {}); }) == ONEPATH_OK) continue;
      if (column.dtype() == ONEPATH_BOOL8) continue;
      throw Error(
          fmt::format("'{}' is of {}, which no column can be", name, name_of(column.dtype())));
    }
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const Output output = plan.output();
    check_columns(cloud);
    output.inherit(cloud);
    for (const std::string& name : points::column_names(cloud)) {
      const Buffer column = cloud[name];
      if (is_axis(name) || (column.is_dense() && column.dtype() != ONEPATH_BOOL8)) continue;
      output.add(name, column.dtype() == ONEPATH_BOOL8 ? ONEPATH_UINT8 : column.dtype(),
                 column.shape());
      output.copy_attributes(name, cloud, name);
      output.fill_from(name, cloud, name);
    }
    points::plan_grid(plan, points::count(cloud));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Buffer given = cloud[axis_names[axis]];
      const char* exact = points::exact_buffers[axis];
      output.add_view(exact, cloud, given.name(), given.shape(), given.strides());
      output.copy_attributes(exact, cloud, given.name());
      output.set_attribute(exact, points::exact_grid_attribute, std::vector{0.001, 0.0});
      output.set_attribute(given.name(), as_given_attribute, output[given.name()].identity());
    }
    estimate(plan, points::count(cloud), 12);
  }

  static std::optional<points::GridAxis> grid_of(const Buffer& column) {
    auto grid = column.attribute<std::vector<double>>(grid_attribute);
    if (column.attribute<double>("scale")) grid = {points::scale(column), points::offset(column)};
    if (!grid) return std::nullopt;
    if (grid->size() == 2 && std::isnormal(grid->at(0)) && std::isfinite(grid->at(1))) {
      return points::GridAxis(grid->at(0), grid->at(1));
    }
    throw Error(fmt::format("the grid of '{}' must be a scale and an offset", column.name()));
  }

  static bool encloses(const Box& outer, const Box& inner) {
    const Box both = joined(outer, inner);
    return both.low == outer.low && both.high == outer.high;
  }

  static void run(const Run& run) {
    const Value cloud = run.input();
    const Output output = run.output();
    for (const std::string& name : points::column_names(cloud)) {
      const Buffer column = output[name];
      const bool is_new = column.identity() != cloud[name].identity() && !is_axis(name);
      if (is_new && column.data() != nullptr) densify(run, name);
    }
    const auto x = grid_of(cloud["x"]);
    const auto y = grid_of(cloud["y"]);
    const auto z = grid_of(cloud["z"]);
    quantize(run, x && y && z ? std::optional(points::Grid{*x, *y, *z}) : std::nullopt);

    // A tile keeps its ground when points are dropped from it.
    const std::optional<Box> stated = box_of(cloud, BoxKind::extent);
    const std::optional<Box> found = box_of(output, BoxKind::extent);
    if (stated && found && encloses(*stated, *found)) set_box(output, BoxKind::extent, *stated);
  }
};

struct ToMemory {
  static Declaration declare() {
    return memory_operator("points.to_memory",
                           "Give a program x, y and z as numbers. An output step adds this step.");
  }

  static bool is_as_given(const Value& cloud, std::size_t axis) {
    const Buffer column = cloud[axis_names[axis]];
    return column.attribute<std::uint64_t>(as_given_attribute) == column.identity() &&
           points::is_on_exact_grid(cloud, axis) &&
           cloud[points::exact_buffers[axis]].size() == column.size();
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const Output output = plan.output();
    output.inherit(cloud);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Buffer column = cloud.read(axis_names[axis]);
      const char* exact = points::exact_buffers[axis];
      if (cloud.has(exact)) {
        cloud.read(exact);
        output.remove(exact);
      }
      if (is_as_given(cloud, axis)) {
        output.add_view(column.name(), cloud, exact, column.shape(), cloud[exact].strides());
        output.copy_attributes(column.name(), cloud, exact);
        output.remove_attribute(column.name(), points::exact_grid_attribute);
      } else {
        output.add(column.name(), ONEPATH_FLOAT64, column.shape());
        output.set_attribute(column.name(), grid_attribute,
                             std::vector{points::scale(column), points::offset(column)});
      }
    }
    if (cloud.has(points::source_rows_label)) {
      cloud.read(points::source_rows_label);
      if (cloud.has(points::exact_buffers[0]) && !has_stored_rows(cloud)) {
        output.remove(points::source_rows_label);
      }
    }
    estimate(plan, is_as_given(cloud, 0) ? 0 : points::count(cloud), 6);
  }

  // Whether a file format's buffers are still known by the source rows.
  static bool has_stored_rows(const Value& cloud) {
    return std::ranges::any_of(cloud.buffer_names(), [&](const std::string& name) {
      return !is_among(points::row_buffer_names(cloud), name) &&
             !is_among(points::exact_buffers, name) && name != points::input_rows_buffer;
    });
  }

  static void run(const Run& run) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!is_as_given(run.input(), axis)) dequantize(run, axis);
    }
  }
};

ONEPATH_OPERATOR(FromMemory);
ONEPATH_OPERATOR(ToMemory);

}  // namespace
}  // namespace onepath::selection
