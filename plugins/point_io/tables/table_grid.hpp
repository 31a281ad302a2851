// Puts the coordinates of a table on an integer grid.
#pragma once

#include <onepath/sdk.hpp>

#include <array>

namespace onepath::points {

// The coordinates as a file has them: dense, of any real type.
struct StoredAxis {
  // As float64, in `spare` unless they are that already.
  std::span<const double> values(std::size_t first, std::size_t count,
                                 std::vector<double>& spare) const;

  const std::byte* data;
  onepath_dtype dtype;
};

using StoredAxes = std::array<StoredAxis, 3>;

// The rows with a NaN or infinite coordinate, rising.
std::vector<std::uint32_t> find_unplaced(const Run& run, const StoredAxes& axes, std::size_t rows);

// Fills the output's x, y and z from finite coordinates, and sets their scales, offsets and extent.
void put_on_grid(const Run& run, const StoredAxes& axes, std::size_t rows);

}  // namespace onepath::points
