// Between the numbers that a program has for x, y and z, and a cloud's grid.
#pragma once

#include <onepath/sdk/point_grid.hpp>

namespace onepath::selection {

// Fills the output's x, y and z from the input's.
void quantize(const Run& run, const std::optional<points::Grid>& preferred);

// Fills the output's float64 column from the input's, with the exact digits where they still hold.
void dequantize(const Run& run, std::size_t axis);

// Fills the output's dense column from the input's.
void densify(const Run& run, const std::string& column);

}  // namespace onepath::selection
