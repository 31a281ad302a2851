// PDAL's expressions and ranges, parsed and printed again as our formulas.
#pragma once

#include "formula.hpp"
#include "stage.hpp"

namespace onepath::pdal {

// These read as far as their grammar goes, and throw an Unconvertible.
Formula read_value(Scanner& scanner, Stage& stage);      // Z * 2
Formula read_condition(Scanner& scanner, Stage& stage);  // Z > 2 && !(Classification == 7)

Formula parse_condition(const std::string& text, Stage& stage);

// Takes the stage's option `where`.
std::optional<Formula> take_where(Stage& stage);

struct Range {
  std::string dimension;
  std::optional<Formula> test;  // nothing if every value passes
};

Range read_range(Scanner& scanner, Stage& stage);  // Z(0:10], Classification![7:7]

// A point must pass one range of each dimension. Nothing if all points do.
std::optional<Formula> parse_ranges(const std::vector<std::string>& texts, Stage& stage);

}  // namespace onepath::pdal
