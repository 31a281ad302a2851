// points.features: its declaration, its plan and its reach. Each path has a kernel file of its own.
#pragma once

#include <onepath/sdk.hpp>

namespace onepath::points {

struct Features {
  static Declaration declare();
  static void check(const Call& call);
  static void plan(const Plan& plan);

  static void order_rows(const Run& run, std::uint64_t* rows);
  static std::vector<Range> reach(const Run& run, std::span<const Range> wanted);
};

}  // namespace onepath::points
