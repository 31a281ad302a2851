// Prints the rows of a table as lines of text.
#pragma once

#include "point_io/tables/output_table.hpp"

namespace onepath::points {

struct TextStyle {
  static constexpr int most_decimals = 20;

  char delimiter = ' ';
  std::optional<int> decimals{};  // without it, the fewest that read back as the same value
};

std::string print_names(const OutputTable& table, char delimiter);

// A float always has a point or an exponent, unless `decimals` is 0.
codec::Bytes print_rows(const OutputTable& table, RowBlock block, TextStyle style);

}  // namespace onepath::points
