// PDAL's dimensions as our columns. The fields of LAS get laspy's names, and all others keep
// theirs.
#pragma once

#include "formula.hpp"
#include "stage.hpp"

namespace onepath::pdal {

struct Dimension {
  std::string column;
  bool is_whole = false;
  const char* dtype = nullptr;  // to make it with; null if every point format has it
};

// Throws an Unconvertible for one that no column holds as it is.
Dimension dimension_named(const std::string& name);

std::vector<std::string> columns_named(const std::vector<std::string>& names);

// The dimension's value in a formula.
Formula value_of(const std::string& name, Stage& stage);

}  // namespace onepath::pdal
