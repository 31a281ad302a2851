// Features by brute force and Jacobi rotations in long double. It shares no code with the kernels.
#pragma once

#include <map>

#include "clouds.hpp"

namespace onepath::test {

using Real = long double;
using Matrix = std::array<std::array<Real, 3>, 3>;

struct Spectrum {
  std::array<Real, 3> values;  // descending
  std::array<Real, 3> last_vector;
};

Spectrum jacobi(Matrix matrix);

// The features of one point, from its `k` nearest or, if k is 0, from those within the cloud's
// radius. Empty where scales with no common unit leave the last neighbour a matter of rounding.
std::map<std::string, double> expected_features(const Cloud& cloud, std::size_t row, std::size_t k);

}  // namespace onepath::test
