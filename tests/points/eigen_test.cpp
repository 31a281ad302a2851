// The closed-form eigensolver keeps float64 accuracy, also where eigenvalues are close or vanish.
#include "features/eigen.hpp"

#include <doctest/doctest.h>

#include <random>

#include "oracle.hpp"

namespace onepath::test {
namespace {

using points::Vector;

// A matrix with these eigenvalues, turned by the reflection across a random plane.
points::Symmetric with_spectrum(const std::array<double, 3>& values, std::mt19937& random) {
  std::normal_distribution<double> normal;
  const Vector n = Vector{normal(random), normal(random), normal(random)}.normalized();
  const std::array<double, 3> axis{n.x, n.y, n.z};
  const auto entry = [&](int a, int b) {
    double sum = 0;
    for (int i = 0; i < 3; ++i)
      sum += values[i] * ((a == i) - 2 * axis[a] * axis[i]) * ((b == i) - 2 * axis[b] * axis[i]);
    return sum;
  };
  return {entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2)};
}

TEST_CASE("eigenvalues and the normal are accurate for every shape of spectrum") {
  const std::array<double, 8> ratios{0, 1e-14, 1e-7, 0.01, 0.5, 0.999, 1 - 1e-9, 1};
  std::mt19937 random(3);
  for (const double second : ratios) {
    for (const double third : ratios) {
      for (int trial = 0; trial < 100; ++trial) {
        const double size = std::pow(10.0, trial % 40 - 4);
        const auto m = with_spectrum({size, size * second, size * second * third}, random);
        const points::Eigen got = points::decompose(m);
        const Spectrum want =
            jacobi({{{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}}});
        const Vector residual = m * got.normal + got.normal * -got.e3;
        INFO("e2 / e1 = ", second, ", e3 / e2 = ", third);
        REQUIRE(std::abs(got.e1 - want.values[0]) <= 1e-14 * size);
        REQUIRE(std::abs(got.e2 - want.values[1]) <= 1e-14 * size);
        REQUIRE(std::abs(got.e3 - want.values[2]) <= 1e-14 * size);
        REQUIRE((got.e1 >= got.e2 && got.e2 >= got.e3 && got.e3 >= 0 && got.normal.z >= 0));
        REQUIRE(std::sqrt(residual.dot(residual)) <= 1e-10 * size);
        REQUIRE(std::abs(got.normal.dot(got.normal) - 1) <= 1e-15);
      }
    }
  }
}

TEST_CASE("a point, a sphere and a level line have an upright normal") {
  for (const points::Symmetric& matrix :
       {points::Symmetric{}, {2, 0, 0, 2, 0, 2}, {5, 0, 0, 0, 0, 0}}) {
    CHECK(points::decompose(matrix).normal.z == 1);
  }
}

}  // namespace
}  // namespace onepath::test
