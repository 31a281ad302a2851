// Running totals along lines, in a tree that follows from the shape alone. Floats are summed in
// float64.
#pragma once

#include "kernels/lines.hpp"

namespace onepath::array {

// Both views are dense.
void running_totals(const Run& run, const View& from, Lines lines, const View& to);

void reserve_running_totals(const Plan& plan, Lines lines);

}  // namespace onepath::array
