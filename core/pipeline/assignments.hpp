// Values as they are typed on a command line: "k=30,features=[normal_z,planarity]".
#pragma once

#include "modules/registry.hpp"

namespace onepath::core {

struct Assignment {
  std::string name;
  std::string text;
};

// Commas split only outside brackets and quotes. All of these throw UsageErrors.
std::vector<Assignment> split_assignments(std::string_view text);

// `text` as a value of that type, or as a list of them if it is bracketed and `may_be_list`.
// Text that is no such value becomes a string, for validation to refuse.
Json parse_value(std::string_view text, Type type, bool may_be_list);

// A pipeline in which each of `--set`'s lists has replaced values of params, sweep, random or
// repeat.
Json with_assignments(Json document, const Registry& registry,
                      const std::vector<std::string>& lists);

}  // namespace onepath::core
