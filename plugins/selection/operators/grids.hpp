// Chooses the scale and offset of coordinates that have been moved or merged.
#pragma once

#include <span>

#include "kernels/grid.hpp"

namespace onepath::selection {

// The nearest number of 15 digits, so that a tenth of 0.07 is written as 0.007.
double in_decimal(double number);

// How coarse a step may make a cloud's grid, to hold its result. That is 0 for the grid of a file.
// One that was chosen for floating-point coordinates is as fine as int32 allows, and has no room to
// spare.
double coarsest_scale(const Value& cloud);

// `axis` if its int32 values reach from `low` to `high`, or else with an offset by which they do.
std::optional<Axis> axis_holding(Axis axis, double low, double high);

// A cloud's grid along one axis, and its least and greatest raw value.
struct Stretch {
  Axis axis;
  double low;
  double high;
};

struct CommonGrid {
  Axis axis;
  bool is_exact;
};

// The coarsest grid that has every step of each, if int32 can span them all on it; else the finest
// of their own, or a tenfold of that up to `coarsest`, if it can on that. There must be a stretch.
std::optional<CommonGrid> common_grid(std::span<const Stretch> stretches, double coarsest);

// What turns a raw value on one grid into that on another.
Axis change_between(Axis from, Axis to);

}  // namespace onepath::selection
