// Seeded clouds: ordinary ones, and those that break neighbour searches.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace onepath::test {

using GridPoint = std::array<std::int32_t, 3>;

struct Cloud {
  std::string name;
  std::vector<GridPoint> points{};
  std::array<double, 3> scale{0.01, 0.01, 0.01};
  std::array<double, 3> offset{};
  double radius = 0.9;  // one that holds some tens of points
};

// Rough ground with some vegetation, at about 16 points to the square metre.
Cloud ordinary(int size, unsigned seed = 1);

// The ordinary cloud and every awkward one, each of about `size` points.
std::vector<Cloud> all_clouds(int size);

}  // namespace onepath::test
