// Operators with several inputs or outputs. They have no CUDA kernel.
#include "table.hpp"

namespace onepath::test {
namespace {

struct Subtract {
  static Declaration declare() {
    return {.name = "table.subtract",
            .doc = "Take the x of any further tables from the x of the first.",
            .inputs = {{"first", "table"},
                       {.name = "others", .kind = "table", .optional = true, .repeated = true}},
            .outputs = {{"table", "table"}}};
  }

  static void plan(const Plan& plan) {
    const Shape shape = plan.input()["x"].shape();
    for (std::size_t i = 0; i < plan.input_count(); ++i) {
      if (plan.input(i).read("x").shape() != shape) throw Error("the tables differ in length");
    }
    plan.output().add("x", ONEPATH_FLOAT64, shape);
  }

  static void run(const Run& run) {
    const Buffer result = run.output()["x"];
    auto* to = result.as<double>();
    for (std::size_t input = 0; input < run.input_count(); ++input) {
      const auto* from = run.input(input)["x"].as<const double>();
      for_each(run, result.size(),
               [=](std::size_t i) { to[i] = input == 0 ? from[i] : to[i] - from[i]; });
    }
  }
};

struct Views {
  static Declaration declare() {
    return {.name = "table.views",
            .doc = "Show x in two ways, without a copy.",
            .inputs = {{"table", "table"}},
            .outputs = {{"odd", "table"}, {"reversed", "table"}}};
  }

  static void plan(const Plan& plan) {
    constexpr std::int64_t item = sizeof(double);
    const std::int64_t rows = plan.input()["x"].shape()[0];
    plan.output(0).add_view("x", plan.input(), "x", {rows / 2}, {2 * item}, item);
    plan.output(1).add_view("x", plan.input(), "x", {rows}, {-item}, (rows - 1) * item);
  }

  static void run(const Run&) {}
};

struct Pair {
  static Declaration declare() {
    return {.name = "test.pair",
            .doc = "Take two values of any kind, and pass the first on.",
            .inputs = {{"left"}, {"right"}},
            .outputs = {{"left"}}};
  }

  static void plan(const Plan& plan) { plan.output().inherit(plan.input()); }
  static void run(const Run&) {}
};

ONEPATH_OPERATOR(Subtract);
ONEPATH_OPERATOR(Views);
ONEPATH_OPERATOR(Pair);

}  // namespace
}  // namespace onepath::test
