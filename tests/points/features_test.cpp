// points.features gives the right answers: by brute force, and in cases worked out by hand.
#include <algorithm>
#include <cmath>

#include "oracle.hpp"
#include "runner.hpp"
#include "support/gpu.hpp"
#include "support/skipping.hpp"

namespace onepath::test {
namespace {

// The error that float32 storage explains. A cube root magnifies the rounding of a vanishing e3.
double tolerance_of(const std::string& name, const std::map<std::string, double>& want) {
  if (name == "neighbor_count") return 0;
  if (name == "neighbor_distance") return 1e-7 * want.at(name);
  if (name == "omnivariance") return 1e-5 * want.at("eigenvalue_1");
  return name.starts_with("eigenvalue") ? 2e-7 * want.at("eigenvalue_1") : 2e-7;
}

// Returns what is wrong with one point's features, or nothing.
std::string fault_at(const Columns& got, std::size_t row,
                     const std::map<std::string, double>& want) {
  // A normal has no sign when it is horizontal, and no direction when e2 and e3 are equal.
  const bool has_normal = want.at("planarity") > 1e-6 || want.at("eigenvalue_1") == 0;
  double alignment = 0;
  double length = 0;
  for (const auto& [name, value] : want) {
    const double ours = got.at(name)[row];
    if (name.starts_with("normal")) {
      alignment += ours * value;
      length += ours * ours;
    } else if ((name != "verticality" || has_normal) &&
               !(std::abs(ours - value) <= tolerance_of(name, want))) {
      return name + " is " + std::to_string(ours) + ", not " + std::to_string(value);
    }
  }
  if (!(std::abs(length - 1) < 3e-7) || got.at("normal_z")[row] < 0)
    return "the normal is no upward unit vector";
  for (const char* name : {"normal_x", "normal_y", "normal_z"}) {
    const double turned = std::copysign(1.0, alignment) * want.at(name);
    if (has_normal && std::abs(got.at(name)[row] - turned) > 2e-7)
      return "the normal points elsewhere";
  }
  return {};
}

void check_against_brute_force(const Cloud& cloud, int k, const core::Settings& settings,
                               const char* op) {
  INFO(cloud.name, ", ", cloud.points.size(), " points, k = ", k);
  const Columns got =
      features_of(cloud, k > 0 ? by_k(k) : by_radius(cloud.radius), settings, op).columns;
  REQUIRE(got.at("curvature").size() == cloud.points.size());
  std::size_t undecided = 0;
  for (std::size_t row = 0; row < cloud.points.size(); ++row) {
    const auto want = expected_features(cloud, row, k);
    undecided += want.empty();
    const std::string fault = want.empty() ? "" : fault_at(got, row, want);
    if (!fault.empty()) FAIL("point ", row, ": ", fault);
  }
  CHECK(undecided <= cloud.points.size() / 100);
}

void check_small_clouds(const core::Settings& settings) {
  for (const int size : {0, 1, 2, 3, 15, 16, 17, 19, 20, 21, 31, 32, 33, 255, 256, 257}) {
    for (const int k : {0, 3, 20, 256})
      check_against_brute_force(ordinary(size), k, settings, "points.features");
  }
}

void check_million_copies(const core::Settings& settings) {
  const Cloud copies{"copies", std::vector<GridPoint>(1'000'000, {1, 2, 3})};
  for (const auto& [neighborhood, count] : {std::pair{by_k(20), 20.0}, {by_radius(1), 1e6}}) {
    for (const auto& [name, values] : features_of(copies, neighborhood, settings).columns) {
      if (name.size() == 1) continue;
      INFO(name);
      const double expected = name == "neighbor_count" ? count : name == "normal_z";
      CHECK(std::count(values.begin(), values.end(), expected) == 1'000'000);
    }
  }
}

TEST_CASE("the plain kernel agrees with brute force on every cloud" * doctest::skip(is_quick())) {
  for (const Cloud& cloud : all_clouds(700)) {
    for (const int k : {0, 5, 20})
      check_against_brute_force(cloud, k, {"cpu"}, "reference.features");
  }
}

TEST_CASE("clouds of no, one, k and a leaf's worth of points get valid features") {
  check_small_clouds({"cpu"});
}
GPU_TEST_CASE("on the GPU, clouds of no, one, k and a leaf's worth of points get valid features") {
  check_small_clouds({"cuda"});
}

// A search that compared all pairs would not finish.
TEST_CASE("a million copies of one point have degenerate features" * doctest::skip(is_quick())) {
  check_million_copies({"cpu"});
}
GPU_TEST_CASE("on the GPU, a million copies of one point have degenerate features") {
  check_million_copies({"cuda"});
}

TEST_CASE("a plane millions of metres from the origin has the normals that it has at the origin") {
  Cloud plane = ordinary(2000);
  for (GridPoint& point : plane.points) point = {point[0] * 4, point[1], point[0] * -3};
  const Columns near = features_of(plane, by_k(20)).columns;
  for (std::size_t row = 0; row < plane.points.size(); ++row) {
    REQUIRE(near.at("normal_x")[row] == 0.6F);
    REQUIRE(std::abs(near.at("normal_y")[row]) < 1e-12);
    REQUIRE(near.at("normal_z")[row] == 0.8F);
  }
  for (GridPoint& point : plane.points)
    point = {point[0] + 770'000'000, point[1] - 2'000'000'000, point[2]};
  plane.offset = {3e6, 6e6, 0};
  const Columns far = features_of(plane, by_k(20)).columns;
  for (const char* name : {"normal_x", "normal_y", "normal_z", "planarity"})
    CHECK(far.at(name) == near.at(name));
}

TEST_CASE("equal distances are ordered by index in the input") {
  // Point 0 has one neighbour on the x axis, and two at equal distances of which k = 3 takes one.
  Cloud cloud{"tie", {{0, 0, 0}, {1, 0, 0}, {0, 5, 0}, {0, 0, 5}}};
  CHECK(features_of(cloud, by_k(3)).columns.at("normal_z")[0] == 1);
  std::swap(cloud.points[2], cloud.points[3]);
  CHECK(std::abs(features_of(cloud, by_k(3)).columns.at("normal_y")[0]) == 1);
}

TEST_CASE("squared distances that differ by one are told apart far beyond float32") {
  // From point 0, the last two are at 2^48 + 1 and 2^48.
  const Cloud cloud{"near tie", {{0, 0, 0}, {0, 9, 0}, {0, 1, 1 << 24}, {1 << 24, 0, 0}}};
  CHECK(features_of(cloud, by_k(3)).columns.at("normal_z")[0] == 1);
}

TEST_CASE("a point at exactly the radius is a neighbour") {
  const Cloud cloud{"steps", {{0, 0, 0}, {29, 0, 0}, {0, 0, -29}, {0, 29, 1}}};
  const Columns got = features_of(cloud, by_radius(0.29)).columns;  // 0.29 / 0.01 < 29 in binary
  CHECK(got.at("neighbor_count") == std::vector<double>{3, 2, 2, 1});
  CHECK(got.at("neighbor_distance") == std::vector<double>{0.29F, 0.29F, 0.29F, 0});
}

TEST_CASE("distances are exact where one scale is no multiple of another") {
  const Cloud cloud{"steps", {{0, 0, 0}, {3, 0, 0}, {0, 0, 20}, {0, 3, 1}}, {0.02, 0.02, 0.003}};
  CHECK(features_of(cloud, by_radius(0.06)).columns.at("neighbor_count")[0] == 3);
}

TEST_CASE("no feature is infinite, whatever the scale or the radius") {
  Cloud cloud = ordinary(50);
  for (const double scale : {1e-200, 1e200}) {
    cloud.scale = {scale, scale, scale};
    for (const std::string& neighborhood : {by_k(5), by_radius(1e-300), by_radius(1e300)}) {
      for (const auto& column : features_of(cloud, neighborhood).columns) {
        const std::vector<double>& values = column.second;
        INFO(column.first, " with ", neighborhood);
        CHECK(std::all_of(values.begin(), values.end(),
                          [](double value) { return std::isfinite(value); }));
      }
    }
  }
}

}  // namespace
}  // namespace onepath::test
