// The part of points.write that hands a cloud to the writers of PLY, text and .npy files.
#pragma once

#include "point_io/tables/table_writer.hpp"
#include "point_io/writing/parts.hpp"
#include "point_io/writing/placement.hpp"

namespace onepath::points::writing {

void plan_table_output(const Plan& plan, TableFormat format);
void write_tables(const Run& run, TableFormat format, const Placement& placement,
                  std::span<const Part> parts);

}  // namespace onepath::points::writing
