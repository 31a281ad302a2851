// The columns x, y and z of a cloud that is being read.
#pragma once

#include <onepath/sdk.hpp>

#include <onepath/sdk/points.hpp>
#include "point_io/projection/grid.hpp"
#include "point_io/reading/bounds.hpp"

namespace onepath::points::reading {

inline ConstRawCoordinates as_const(RawCoordinates points) {
  return {points[0], points[1], points[2]};
}

RawCoordinates coordinates_of(const Value& cloud);  // null where no step reads one
CoordinateGrid grid_of(const Value& cloud);
void set_grid(const Output& cloud, const CoordinateGrid& grid);

// To the bounds, joined to `seams`. Heights that were not measured are the header's.
void set_extent(const Output& cloud, const RawBounds& bounds, const Box& seams = {});

// Gives all three their memory, whether a later step reads them or not.
void require_coordinates(const Output& cloud);

// Sets the extent, if x and y have been read.
void measure_extent(const Run& run);

}  // namespace onepath::points::reading
