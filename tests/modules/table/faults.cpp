// An operator that makes one of the mistakes that a plugin's author can make.
#include <array>

#include "table.hpp"

namespace onepath::test {
namespace {

struct Fault {
  static Declaration declare() {
    return table_step(
        "test.fault", "Go wrong.",
        {{.name = "how", .type = Type::string, .doc = "The mistake.", .required = true}});
  }

  static void plan(const Plan& plan) {
    const auto how = plan.param<std::string>("how");
    const Value input = plan.input();
    const Output output = plan.output();
    output.inherit(input);
    if (how == "missing column") input.read("nothing");
    if (how == "negative size") output.add("y", ONEPATH_FLOAT64, {-1});
    if (how == "huge size") output.add("y", ONEPATH_FLOAT64, {INT64_MAX / 4, 4});
    if (how == "huge reservation") plan.reserve_scratch(SIZE_MAX);
    if (how == "view past the end") output.add_view("y", input, "x", input["x"].shape(), {8}, 8);
    if (how == "view before the start") output.add_view("y", input, "x", {2}, {-8});
    if (how == "late read" && input.attribute<bool>("was_read")) input.read("unused");
    if (how == "wrong type") input.read("x");
  }

  static void run(const Run& run) {
    const auto how = run.param<std::string>("how");
    if (how == "throw") throw std::logic_error("it broke");
    if (how == "throw a number") throw 42;  // NOLINT(bugprone-std-exception-baseclass)
    if (how == "throw in a loop") {
      run.parallel_for(1000, [](std::size_t i) {
        if (i >= 500) throw Error("item " + std::to_string(i) + " broke");
      });
    }
    if (how == "unplanned read") run.input()["x"].as<const double>();
    if (how == "wrong type") run.input()["x"].as<const float>();
    if (how == "undeclared change") run.output().remove("x");
    if (how == "huge scratch") run.scratch<char>(SIZE_MAX);
    if (how == "large read-back") run.read_back(run.scratch<std::array<char, 4097>>(1));
    if (how == "host pointer") run.read_back(how.data());
  }
};

ONEPATH_OPERATOR(Fault);

}  // namespace
}  // namespace onepath::test
