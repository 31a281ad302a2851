// The integer grid on which a cloud's coordinates lie.
#pragma once

#include <array>
#include <cstdint>

namespace onepath::points {

// A coordinate is raw * scale + offset.
struct CoordinateGrid {
  bool operator==(const CoordinateGrid&) const = default;

  std::array<double, 3> scale{1, 1, 1};
  std::array<double, 3> offset{};
};

// Dense columns of raw x, y and z, on the host.
using RawCoordinates = std::array<std::int32_t*, 3>;
using ConstRawCoordinates = std::array<const std::int32_t*, 3>;

}  // namespace onepath::points
