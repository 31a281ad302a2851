// The columns that every format treats in a way of its own.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace onepath::points {

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

inline std::optional<std::size_t> axis_named(std::string_view name) {
  const auto* found = std::ranges::find(axis_names, name);
  if (found == axis_names.end()) return std::nullopt;
  return found - axis_names.begin();
}

inline bool is_colour(std::string_view name) {
  return name == "red" || name == "green" || name == "blue" || name == "nir";
}

}  // namespace onepath::points
