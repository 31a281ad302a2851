// The `points` kind: a table with one row for each point.
//
// Each buffer is a column, except those whose name starts with '@', which belong to a file format.
// The columns x, y and z are always there. A column's value is raw * scale + offset, by its
// attributes of those names. The value's attribute `degrees` says that x and y are angles.
#pragma once

#include <onepath/sdk/value.hpp>

#include <algorithm>
#include <cctype>

namespace onepath::points {

inline constexpr const char* kind = "points";

inline std::size_t count(const Value& cloud) { return cloud["x"].size(); }
inline double scale(const Buffer& column) { return column.attribute<double>("scale").value_or(1); }
inline double offset(const Buffer& column) {
  return column.attribute<double>("offset").value_or(0);
}

inline std::vector<std::string> column_names(const Value& cloud) {
  std::vector<std::string> names = cloud.buffer_names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with('@'); });
  return names;
}

// The column that a user means: any letter case will do, and an exact match wins.
inline std::optional<std::string> column_named(const Value& cloud, const std::string& wanted) {
  const std::vector<std::string> names = column_names(cloud);
  if (std::find(names.begin(), names.end(), wanted) != names.end()) return wanted;
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  for (const std::string& name : names) {
    if (std::equal(name.begin(), name.end(), wanted.begin(), wanted.end(), same_letter))
      return name;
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
