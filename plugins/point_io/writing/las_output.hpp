// The part of points.write that knows LAS, LAZ and COPC.
#pragma once

#include <onepath/sdk.hpp>

#include "point_io/writing/parts.hpp"
#include "point_io/writing/placement.hpp"

namespace onepath::points::writing {

std::vector<Param> las_params();
void plan_las_output(const Plan& plan);
void write_las(const Run& run, const Placement& placement, std::span<const Part> parts);

}  // namespace onepath::points::writing
