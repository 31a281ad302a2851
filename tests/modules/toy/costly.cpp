// An operator whose cost is a parameter, to steer the choice of path, and one for graphs.
#include <onepath/sdk.hpp>

namespace onepath::test {
namespace {

struct Costly {
  static Declaration declare() {
    return {.name = "test.costly",
            .doc = "Claim a time on one CPU thread, and none on the toy device.",
            .inputs = {{"in"}},
            .outputs = {{"out"}},
            .params = {{"seconds", Type::number, "The time.", "100"},
                       {"startup", Type::number, "What its library takes to load.", "0"},
                       {"rule_out", Type::string, "A flavour that cannot run it."}}};
  }

  static void plan(const Plan& plan) {
    plan.output().inherit(plan.input());
    plan.estimate("cpu", plan.param<double>("seconds"));
    plan.estimate("cuda", 1e9);  // so that a real GPU never competes
    plan.estimate_startup("toy", "libtoy", plan.param<double>("startup"));
    if (const auto flavour = plan.optional_param<std::string>("rule_out")) {
      plan.rule_out(flavour->c_str(), "it is too odd");
    }
  }

  static void run(const Run& run) { run.set_result("kernel", "cpu"); }
};

struct Add {
  static Declaration declare() {
    return {.name = "test.add",
            .doc = "Add to x.",
            .inputs = {{"in"}},
            .outputs = {{"out"}},
            .params = {{"amount", Type::number, "What to add.", "1"}},
            .capture_safe = true};
  }

  static void plan(const Plan& plan) {
    plan.output().add("x", ONEPATH_FLOAT64, plan.input().read("x").shape());
  }

  static void run(const Run& run) {
    const Buffer x = run.input()["x"];
    std::transform(x.as<double>(), x.as<double>() + x.size(), run.output()["x"].as<double>(),
                   [amount = run.param<double>("amount")](double one) { return one + amount; });
  }
};

ONEPATH_OPERATOR(Costly);
ONEPATH_OPERATOR(Add);

}  // namespace
}  // namespace onepath::test
