// The part of points.read that knows PLY, text and .npy files.
#pragma once

#include <onepath/sdk.hpp>

#include <span>
#include <string>
#include <vector>

namespace onepath::points {

std::vector<std::string> table_extensions();
std::vector<Param> table_params();

// True for PLY alone: text has no signature, and a .npy file is an array to `onepath info`.
bool recognizes_table(std::span<const std::byte> head);

// For a file that is no LAS file. After `read_table`, x, y and z are int32 with their true scale
// and offset, and the cloud has its `extent`. The plan's number of points may be an upper bound.
void plan_table(const Plan& plan);
void read_table(const Run& run);

}  // namespace onepath::points
