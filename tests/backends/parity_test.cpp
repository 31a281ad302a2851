// Holds every built-in compute operator, on every device, to the CPU's answer.
#include <algorithm>
#include <cmath>

#include "support/engine.hpp"
#include "support/gpu.hpp"

namespace onepath::test {
namespace {

Table answer_of(Engine& engine, const core::Operator& op, const char* backend) {
  engine.settings.backend = backend;
  const Outcome outcome = engine.run(R"({"op": "points.sample", "size": 30000}, {"op": ")" +
                                     op.name + R"("}, {"op": "table.write"})");
  REQUIRE(outcome.error == std::string());
  return to_table(outcome.text);
}

void check_column(const Column& expected, const Column& found, double tolerance) {
  REQUIRE(found.size() == expected.size());
  const auto agree = [tolerance](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= tolerance * std::max(1.0, std::abs(a));
  };
  const auto first = std::mismatch(expected.begin(), expected.end(), found.begin(), agree);
  if (first.first == expected.end()) return;
  FAIL_CHECK("row ", first.first - expected.begin(), " is off by ", *first.second - *first.first);
}

void check_parity(const char* backend) {
  Engine engine;
  int operators = 0;
  for (const auto& entry : engine.registry.operators()) {
    const core::Operator& op = entry.second;
    const bool built_in =
        std::filesystem::equivalent(op.file().parent_path(), core::Registry::home() / "plugins");
    if (!built_in || op.role != Role::compute) continue;
    ++operators;
    CAPTURE(op.name);
    const Table expected = answer_of(engine, op, "cpu");
    const Table found = answer_of(engine, op, backend);
    CHECK(found.size() == expected.size());
    for (const auto& column : expected) {
      CAPTURE(column.first);
      check_column(column.second, found.at(column.first), op.tolerance);
    }
  }
  CHECK(operators > 0);
}

}  // namespace

TEST_CASE("each built-in operator gives the CPU's answer on sim") { check_parity("sim"); }
GPU_TEST_CASE("each built-in operator gives the CPU's answer on cuda") { check_parity("cuda"); }

}  // namespace onepath::test
