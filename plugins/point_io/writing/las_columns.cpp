#include "point_io/writing/las_columns.hpp"

#include <fmt/core.h>

#include <onepath/sdk/points.hpp>

#include "las/point_format.hpp"
#include "point_io/las_cloud.hpp"
#include "point_io/writing/columns.hpp"
#include "point_io/writing/standard_values.hpp"

namespace onepath::points::writing {
namespace {

std::vector<std::string> las_column_names(const Call& call) {
  std::vector<std::string> names = chosen_columns(call);
  for (const char* axis : axis_names) {
    if (std::ranges::count(names, axis) == 0) names.emplace_back(axis);
  }
  return names;
}

bool is_stored(const Value& cloud, const std::string& name) {
  return cloud.has(stored_buffer) && cloud[name].attribute<bool>(in_records_attribute).has_value();
}

las::Type las_type(onepath_dtype dtype) {
  return static_cast<las::Type>(std::ranges::find(las_dtypes, dtype) - las_dtypes.begin());
}

// Colours and times raise the format, unless the file has kept them as extra bytes.
std::optional<las::Field> standard_field(const std::string& name, const las::Envelope& file,
                                         int format) {
  constexpr int richest_format = 8;
  const bool is_extra = std::ranges::any_of(
      file.fields(), [&](const las::Field& field) { return field.extra && field.name == name; });
  if ((is_colour(name) || name == "gps_time") && !is_extra) format = richest_format;
  const std::vector<las::Field> fields = las::PointFormat::of(format).fields();
  const auto found = std::ranges::find(fields, name, &las::Field::name);
  return found == fields.end() ? std::nullopt : std::optional(*found);
}

std::string free_name(const Value& cloud, const std::string& stem) {
  int copy = 2;
  while (cloud.has(fmt::format("{}_{}", stem, copy))) ++copy;
  return fmt::format("{}_{}", stem, copy);
}

}  // namespace

void LasColumns::plan(const Plan& plan) {
  for (const std::string& name : las_column_names(plan)) {
    if (!is_stored(plan.input(), name)) read_column(plan.input(), name);
  }
}

LasColumns::LasColumns(const Run& run, const Placement& placement, const las::Envelope& file,
                       int format) {
  const Value cloud = run.input();
  const std::vector<std::string> names = las_column_names(run);
  for (const las::Field& field : file.fields()) {
    const bool is_column = !field.name.starts_with('@');
    if (is_column && std::ranges::count(names, field.name) == 0) omitted_.push_back(field.name);
  }
  for (const std::string& name : names) {
    const std::optional<std::size_t> axis = axis_named(name);
    if (axis && placement.is_moved()) {
      changed_.push_back({name, las::Type::i32, placement.raw(*axis)});
      continue;
    }
    if (is_stored(cloud, name)) continue;
    const Buffer buffer = cloud[name];
    las::Column& column = changed_.emplace_back(
        las::Column{name, las_type(buffer.dtype()), buffer.data(), 1, 0, values_per_point(buffer)});
    if (axis) continue;  // the header has their scales
    column.scale = scale(buffer);
    column.bias = offset(buffer);
    const std::optional<las::Field> field = standard_field(name, file, format);
    if (!field || (field->type == column.type && column.scale == 1 && column.bias == 0)) continue;
    if (std::optional<las::Bytes> values = as_standard_values(cloud, *field)) {
      column = {name, field->type, converted_.emplace_back(*std::move(values)).data()};
      continue;
    }
    column.name = free_name(cloud, name);
    omitted_.push_back(name);
    run.warn(
        fmt::format("'{}' has values that LAS's field of that name cannot hold, so it is "
                    "written as '{}'",
                    name, column.name));
  }
}

}  // namespace onepath::points::writing
