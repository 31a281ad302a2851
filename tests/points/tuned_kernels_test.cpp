// The tuned kernels give the plain kernel's bits: for every cloud, k, thread count and vector
// width.
#include <hwy/targets.h>

#include <cmath>
#include <onepath/sdk/datum.hpp>

#include "runner.hpp"
#include "support/gpu.hpp"
#include "support/skipping.hpp"

namespace onepath::test {
namespace {

// Both ends of every shortlist capacity.
constexpr std::array all_k{3, 12, 13, 20, 21, 32, 33, 64, 65, 128, 129, 256};

Columns reference(const Cloud& cloud, const std::string& neighborhood) {
  return features_of(cloud, neighborhood, {"cpu"}, "reference.features").columns;
}

// A GPU's cube root and logarithm may round otherwise; everything else is equal.
void check_equal(const Columns& got, const Columns& want, bool other_library = false) {
  for (const auto& [name, values] : want) {
    const bool loose = other_library && (name == "omnivariance" || name == "eigenentropy");
    const std::vector<double>& ours = got.at(name);
    const auto difference = std::mismatch(
        values.begin(), values.end(), ours.begin(),
        [&](double a, double b) { return std::abs(a - b) <= (loose ? 2e-7 * a : 0); });
    INFO(name, " of point ", difference.first - values.begin());
    if (difference.first != values.end()) REQUIRE(*difference.second == *difference.first);
  }
  CHECK(got.size() == want.size());
}

void check_on(const std::string& backend, const Cloud& cloud, const std::string& neighborhood) {
  INFO(cloud.name, ", ", neighborhood);
  const Features got = features_of(cloud, neighborhood, {backend});
  REQUIRE(got.record.backend == backend);
  check_equal(got.columns, reference(cloud, neighborhood), backend == "cuda");
}

// 9,000 points overflow every table of candidates; 40,000 give both trees a third level.
void check_all_clouds(const std::string& backend) {
  for (const Cloud& cloud : all_clouds(1500)) {
    for (const int k : all_k) check_on(backend, cloud, by_k(k));
  }
  for (const Cloud& cloud : all_clouds(9000)) {
    check_on(backend, cloud, by_k(40));
    check_on(backend, cloud, by_radius(cloud.radius));
  }
  for (const Cloud& cloud : all_clouds(40'000)) check_on(backend, cloud, by_k(20));
}

TEST_CASE("the CPU kernel equals the plain kernel" * doctest::skip(is_quick())) {
  check_all_clouds("cpu");
}

// 2,500 points overflow the smaller table of candidates.
TEST_CASE("the CPU kernel equals the plain kernel on small clouds") {
  for (const Cloud& cloud : all_clouds(2500)) check_on("cpu", cloud, by_k(20));
  for (const Cloud& cloud : all_clouds(200)) {
    check_on("cpu", cloud, by_k(70));
    check_on("cpu", cloud, by_radius(cloud.radius));
  }
}

GPU_TEST_CASE("the CUDA kernel equals the plain kernel") { check_all_clouds("cuda"); }

GPU_TEST_CASE("the CUDA kernel equals the CPU kernel on clouds of four levels") {
  for (const Cloud& cloud : all_clouds(1'100'000)) {
    INFO(cloud.name);
    check_equal(features_of(cloud, by_k(20), {"cuda"}).columns,
                features_of(cloud, by_k(20)).columns, true);
  }
}

TEST_CASE("features do not depend on the vector width" * doctest::skip(is_quick())) {
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const Cloud& cloud : all_clouds(1500)) {
    for (const std::string& neighborhood : {by_k(20), by_k(70), by_radius(cloud.radius)}) {
      const Columns want = reference(cloud, neighborhood);
      for (const std::int64_t target : targets) {
        INFO(cloud.name, ", ", neighborhood);
        hwy::SetSupportedTargetsForTest(target);
        const Features got = features_of(cloud, neighborhood);
        hwy::SetSupportedTargetsForTest(0);
        REQUIRE(from_datum<std::string>(got.record.steps[1].result.find("vector_target")) ==
                hwy::TargetName(target));
        check_equal(got.columns, want);
      }
    }
  }
}

TEST_CASE("features do not depend on the thread count, nor on running on a device" *
          doctest::skip(is_quick())) {
  const Cloud cloud = ordinary(150'000);
  const Columns want = features_of(cloud, by_k(20), {.backend = "cpu", .threads = 1}).columns;
  for (const int threads : {2, 7})
    check_equal(features_of(cloud, by_k(20), {.backend = "cpu", .threads = threads}).columns, want);
  check_equal(features_of(cloud, by_k(20), {"sim"}).columns, want);
}

}  // namespace
}  // namespace onepath::test
