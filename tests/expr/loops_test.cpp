#include "formula/simd/loops.hpp"

#include <doctest/doctest.h>
#include <hwy/targets.h>
#include <onepath/sdk/dtype.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace onepath::test {
namespace {

template <class T>
std::vector<T> results_on(std::int64_t target, formula::Op op) {
  constexpr std::size_t count = 16 * formula::loop_granule;
  std::mt19937 random(1);
  std::vector<T> operands(2 * count);
  for (T& operand : operands) operand = std::lognormal_distribution<T>(0, 2)(random);
  std::vector<T> results(count);
  hwy::SetSupportedTargetsForTest(target);
  loop_for(op, dtype_of<T>(), dtype_of<T>())({operands.data(), &operands[count]}, results.data(),
                                             count);
  hwy::SetSupportedTargetsForTest(0);
  std::erase_if(results, [](T result) { return !std::isfinite(result); });
  return results;
}

TEST_CASE_TEMPLATE("vectors with fused multiply-add give the same bits, and others nearly", T,
                   float, double) {
  using formula::Op;
#define ONEPATH_LISTED(name, ...) Op::name,
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const Op op : {ONEPATH_LIBRARY_OPERATIONS(ONEPATH_LISTED) Op::divide, Op::square_root,
                      Op::round_to_even, Op::floor_divide}) {
    const std::vector<T> widest = results_on<T>(targets[0], op);
    REQUIRE(widest.size() > 100);
    for (const std::int64_t target : targets) {
      const bool is_exact = !is_from_library(op) || (target & (HWY_AVX2 | HWY_AVX3)) != 0;
      const T tolerance = is_exact ? 0 : 2 * std::numeric_limits<T>::epsilon();
      CAPTURE(static_cast<int>(op));
      CAPTURE(std::string(hwy::TargetName(target)));
      CHECK(std::ranges::equal(results_on<T>(target, op), widest, [tolerance](T a, T b) {
        return std::abs(a - b) <= tolerance * std::abs(a);
      }));
    }
  }
}

}  // namespace
}  // namespace onepath::test
