#include <algorithm>

#include "dimensions.hpp"
#include "expression.hpp"

namespace onepath::pdal {
namespace {

struct Limit {
  std::optional<double> value;
  bool is_included = false;
};

// NaN is within no limits.
Formula within(const Formula& value, const Limit& low, const Limit& high) {
  if (low.value && low.value == high.value && low.is_included && high.is_included)
    return combine(value, "==", constant(*low.value));
  std::vector<Formula> tests;
  if (low.value)
    tests.push_back(combine(value, low.is_included ? ">=" : ">", constant(*low.value)));
  if (high.value)
    tests.push_back(combine(value, high.is_included ? "<=" : "<", constant(*high.value)));
  if (tests.empty()) return negation(call("isnan", {value}, Formula::Type::condition));
  return combine_all(tests, "and");
}

// Of those ranges that are on `dimension`.
std::optional<Formula> any_passes(const std::vector<Range>& ranges, const std::string& dimension) {
  std::vector<Formula> tests;
  for (const Range& range : ranges) {
    if (lower_case(range.dimension) != dimension) continue;
    if (!range.test) return std::nullopt;
    tests.push_back(*range.test);
  }
  return combine_all(tests, "or");
}

}  // namespace

Range read_range(Scanner& scanner, Stage& stage) {
  const std::string dimension = scanner.name();
  const bool is_negated = scanner.accept("!");
  Limit low{.is_included = scanner.accept("[")};
  if (!low.is_included && !scanner.accept("(")) scanner.refuse("expected '[' or '('");
  low.value = scanner.accept_number();
  scanner.expect(":");
  const Limit high{scanner.accept_number(), scanner.accept("]")};
  if (!high.is_included && !scanner.accept(")")) scanner.refuse("expected ']' or ')'");

  const Formula value = value_of(dimension, stage);
  if (!low.value && !high.value && !is_negated && value.type == Formula::Type::whole)
    return {dimension, std::nullopt};
  const Formula test = within(value, low, high);
  return {dimension, is_negated ? negation(test) : test};
}

std::optional<Formula> parse_ranges(const std::vector<std::string>& texts, Stage& stage) {
  std::vector<Range> ranges;
  std::vector<std::string> dimensions;
  for (const std::string& text : texts) {
    Scanner scanner(text);
    const std::string name = lower_case(ranges.emplace_back(read_range(scanner, stage)).dimension);
    scanner.expect_end();
    if (std::ranges::count(dimensions, name) == 0) dimensions.push_back(name);
  }
  std::vector<Formula> tests;
  for (const std::string& dimension : dimensions) {
    if (const auto test = any_passes(ranges, dimension)) tests.push_back(*test);
  }
  return tests.empty() ? std::nullopt : std::optional(combine_all(tests, "and"));
}

}  // namespace onepath::pdal
