// Copies the points of several files into one cloud's columns.
#pragma once

#include <onepath/sdk.hpp>

#include "point_io/reading/point_set.hpp"

namespace onepath::points::reading {

// Fills the rows from `first` on, in each column that has data. Values are converted to the
// column's type and scale, and are 0 if the points have no such column. Gives the names of the
// columns in which that took rounding, and throws if a value does not fit.
std::vector<std::string> place_points(const PointSet& points, const Value& cloud,
                                      std::size_t first);

// Adds the labels for a cloud of that many rows, in place of any that it has.
void add_labels(const Output& cloud, std::size_t rows);

// Marks all as borrowed but `own` rows from `first` on.
void fill_labels(const Value& cloud, std::size_t first, std::size_t own);

}  // namespace onepath::points::reading
