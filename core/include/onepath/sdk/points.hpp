// The `points` kind: a table with one row for each point.
//
// Each buffer is a column, except those whose name starts with '@'. The columns x, y and z are
// always there, as int32. A column's value is raw * scale + offset, by its attributes of those
// names.
//
// The labels below have a row for each point too. Any other buffer whose name starts with '@'
// belongs to a file format, and keeps the rows that it was read with.
//
// The value's attributes, each of which may be absent:
//   crs, epsg, wkt  The CRS: its name, the code of its horizontal part, and its definition.
//   vertical_epsg   The code of its vertical part, if it has one and no `wkt`.
//   gps_time_type   "week" or "standard".
//   degrees         x and y are angles.
//   extent          The tile's own ground, which rasters cover: least x, y and z, then greatest.
//                   Only a crop narrows it.
//   reach           Least x and y, then greatest, within which no point of a neighbouring tile is
//                   missing. A side is infinite if none is missing beyond it.
#pragma once

#include <onepath/sdk/declaration.hpp>
#include <onepath/sdk/text.hpp>
#include <onepath/sdk/value.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace onepath::points {

inline constexpr const char* kind = "points";

// uint32: each point's row in the file format's buffers. Without it, that is the point's own row.
inline constexpr const char* source_rows_label = "@source_rows";
// uint8: 1 for a point of a neighbouring tile, which takes part in every step but is not written.
inline constexpr const char* borrowed_label = "@borrowed";
// int64, one or more for each point: the numbers that name the part that it is written to.
inline constexpr const char* part_label = "@part";

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

// The coordinates before they were put on a grid, if they were, for the rows that the source rows
// name. Their attribute holds that grid's scale and offset.
inline constexpr std::array<const char*, 3> exact_buffers{"@exact.x", "@exact.y", "@exact.z"};
inline constexpr const char* exact_grid_attribute = "@exact.grid";
// A point that lies more steps than this from its exact place has been moved.
inline constexpr double exact_slack = 0.6;

inline std::optional<std::size_t> axis_named(std::string_view name) {
  const auto* found = std::find(axis_names.begin(), axis_names.end(), name);
  if (found == axis_names.end()) return std::nullopt;
  return found - axis_names.begin();
}

inline bool is_colour(std::string_view name) {
  return name == "red" || name == "green" || name == "blue" || name == "nir";
}

inline std::size_t count(const Value& cloud) { return cloud["x"].size(); }
inline double scale(const Buffer& column) { return column.attribute<double>("scale").value_or(1); }
inline double offset(const Buffer& column) {
  return column.attribute<double>("offset").value_or(0);
}

// Whether the axis is still on the grid that its exact coordinates were rounded to.
inline bool is_on_exact_grid(const Value& cloud, std::size_t axis) {
  if (!cloud.has(exact_buffers.at(axis))) return false;
  const Buffer column = cloud[axis_names[axis]];
  return cloud[exact_buffers[axis]].attribute<std::vector<double>>(exact_grid_attribute) ==
         std::vector{scale(column), offset(column)};
}

inline std::vector<std::string> column_names(const Value& cloud) {
  std::vector<std::string> names = cloud.buffer_names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with('@'); });
  return names;
}

// The columns and the labels.
inline std::vector<std::string> row_buffer_names(const Value& cloud) {
  std::vector<std::string> names = column_names(cloud);
  for (const char* label : {source_rows_label, borrowed_label, part_label}) {
    if (cloud.has(label)) names.emplace_back(label);
  }
  return names;
}

// In a plan: refuses a cloud in which distances mean nothing.
inline void refuse_degrees(const Value& cloud, bool allow_degrees) {
  if (allow_degrees || !cloud.attribute<bool>("degrees").value_or(false)) return;
  throw Error(
      "x and y are in degrees, so distances would be wrong; reproject with \"crs\" on points.read, "
      "or set \"allow_degrees\": true");
}

inline Param allow_degrees_param() {
  return {.name = "allow_degrees",
          .type = Type::boolean,
          .doc = "Measure distances even if x and y are in degrees.",
          .default_json = "false"};
}

// The column that a user means: any letter case will do, and an exact match wins.
inline std::optional<std::string> column_named(const Value& cloud, const std::string& wanted) {
  const std::vector<std::string> names = column_names(cloud);
  if (std::find(names.begin(), names.end(), wanted) != names.end()) return wanted;
  for (const std::string& name : names) {
    if (differ_at_most_in_case(name, wanted)) return name;
  }
  return std::nullopt;
}

// The same, but it throws if there is none.
inline std::string find_column(const Value& cloud, const std::string& wanted) {
  if (auto name = column_named(cloud, wanted)) return *std::move(name);
  std::string known;
  for (const std::string& name : column_names(cloud)) known += (known.empty() ? "" : ", ") + name;
  throw Error("there is no column '" + wanted + "'; the cloud has " + known);
}

}  // namespace onepath::points
