// The coordinates of a table, as its file has them.
#pragma once

#include <onepath/sdk.hpp>

#include <array>

namespace onepath::points {

// Dense, of any real type.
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

}  // namespace onepath::points
