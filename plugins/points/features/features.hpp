// points.features: its declaration and its plan. Each path has a kernel file of its own.
#pragma once

#include <onepath/sdk.hpp>

namespace onepath::points {

struct Features {
  static Declaration declare();
  static void check(const Call& call);
  static void plan(const Plan& plan);
};

}  // namespace onepath::points
