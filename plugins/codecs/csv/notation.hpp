// The ways in which a cell can spell a number.
#pragma once

#include "text/numeral.hpp"

namespace onepath::codec::csv {

// `decimal` is '.' or ',', and the other of the two may group thousands. A missing value is NaN.
std::optional<Numeral> parse_cell(std::string_view cell, char decimal);

bool is_missing(std::string_view cell);  // empty, "NA" and the like
bool is_number(std::string_view cell);   // with either decimal mark, and not missing

}  // namespace onepath::codec::csv
