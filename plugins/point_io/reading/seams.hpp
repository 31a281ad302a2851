// Where one tile's ground ends and the next one's begins.
//
// A tile's points can stop short of its edge, at water or in a scan's shadow. The edge is then
// taken to be the roundest number in the gap, which both tiles find alike.
#pragma once

#include <span>

#include "point_io/reading/box.hpp"

namespace onepath::points::reading {

// Holds every tile that can face this one.
Box surroundings_of(const Box& tile);

// For joining to the tile's box: a side that faces none of the others is as in an empty box.
Box seams_of(const Box& tile, std::span<const Box> others);

}  // namespace onepath::points::reading
