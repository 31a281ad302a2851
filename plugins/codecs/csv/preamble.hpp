// Tells the titles and the header of a CSV file from its first row of numbers.
#pragma once

#include "csv/sample.hpp"

namespace onepath::codec::csv {

struct Preamble {
  TextPlace body;
  std::vector<std::string> names{};  // empty without a header
  std::vector<std::string> warnings{};
};

std::string doubt_about_comment(std::size_t line);

// A line that might be a faulty row counts as one, so that it is an error and not lost.
Preamble find_preamble(const Sample& sample, const Options& options);

}  // namespace onepath::codec::csv
