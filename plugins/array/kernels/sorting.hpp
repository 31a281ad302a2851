// A stable sort of each line, with NaN last.
#pragma once

#include "kernels/lines.hpp"

namespace onepath::array {

struct Sorting {
  Lines lines;
  bool is_descending;
  bool gives_places;  // as int64, instead of the values
};

// Both views are dense.
void sort_lines(const Run& run, const View& from, Sorting sorting, const View& to);

// Throws if there are too many elements.
void reserve_sorting(const Plan& plan, Lines lines);

}  // namespace onepath::array
