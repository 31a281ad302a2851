#include "expression.hpp"

#include <fmt/core.h>

#include <limits>
#include <map>

#include "dimensions.hpp"

namespace onepath::pdal {
namespace {

constexpr double highest = std::numeric_limits<double>::max();

const std::map<std::string, std::string> real_functions{
    {"abs", "abs"},     {"fabs", "abs"},      {"sqrt", "sqrt"},     {"sin", "sin"},
    {"cos", "cos"},     {"tan", "tan"},       {"asin", "arcsin"},   {"acos", "arccos"},
    {"atan", "arctan"}, {"sinh", "sinh"},     {"cosh", "cosh"},     {"tanh", "tanh"},
    {"log", "log"},     {"asinh", "arcsinh"}, {"acosh", "arccosh"}, {"log2", "log2"},
    {"exp", "exp"},     {"log10", "log10"},   {"exp2", "exp2"}};

// PDAL's quotient is NaN wherever the divisor is 0.
Formula divisor(const Formula& value) {
  Scanner scanner(value.text);
  if (scanner.accept_number().value_or(0) != 0 && scanner.is_at_end()) return value;
  return call("where", {combine(value, "==", constant(0)), {"nan"}, value}, Formula::Type::real);
}

// From the loosest to the tightest: || && ! comparisons + - * / and a sign. So `!Z > 2` negates
// the comparison. Numbers and conditions never stand for each other.
class ExpressionParser {
 public:
  ExpressionParser(Scanner& scanner, Stage& stage) : scanner_(scanner), stage_(stage) {}

  Formula value() { return as_value(either()); }
  Formula condition() { return as_condition(either()); }

 private:
  Formula as_value(Formula found) const {
    if (found.is_condition()) scanner_.refuse("expected a number, not a condition");
    return found;
  }

  Formula as_condition(Formula found) const {
    if (!found.is_condition()) scanner_.refuse("expected a condition, not a number");
    return found;
  }

  Formula either() {
    if (++depth_ > 100) scanner_.refuse("it is nested too deeply");
    Formula left = both();
    while (scanner_.accept("||")) left = combine(as_condition(left), "or", as_condition(both()));
    --depth_;
    return left;
  }

  Formula both() {
    Formula left = inverse();
    while (scanner_.accept("&&"))
      left = combine(as_condition(left), "and", as_condition(inverse()));
    return left;
  }

  Formula inverse() {
    return scanner_.accept("!") ? negation(as_condition(comparison())) : comparison();
  }

  Formula comparison() {
    Formula left = sum();
    const auto symbol = accept_one({"==", "!=", "<=", ">=", "<", ">"});
    return symbol ? combine(as_value(left), *symbol, as_value(sum())) : left;
  }

  Formula sum() {
    Formula left = product();
    while (const auto symbol = accept_one({"+", "-"}))
      left = combine(as_value(left), *symbol, as_value(product()));
    return left;
  }

  Formula product() {
    Formula left = signed_primary();
    while (const auto symbol = accept_one({"*", "/"})) {
      const Formula right = as_value(signed_primary());
      left = combine(as_value(left), *symbol, symbol == "/" ? divisor(right) : right);
    }
    return left;
  }

  Formula signed_primary() { return scanner_.accept("-") ? minus(as_value(primary())) : primary(); }

  Formula primary() {
    if (const auto name = scanner_.accept_name())
      return scanner_.accept("(") ? closed(function(*name)) : value_of(*name, stage_);
    if (const auto number = scanner_.accept_number()) return constant(*number);
    if (!scanner_.accept("(")) scanner_.refuse("expected a number, a dimension or '('");
    return closed(either());
  }

  Formula closed(Formula inside) {
    scanner_.expect(")");
    return inside;
  }

  Formula function(const std::string& name) {
    if (name == "nan") return {"nan"};
    if (name == "highest") return constant(highest);
    if (name == "lowest") return constant(-highest);
    if (name == "ismax") return combine(value(), "==", constant(highest));
    if (name == "ismin") return combine(value(), "==", constant(-highest));
    if (name == "isnan") return call(name, {value()}, Formula::Type::condition);
    if (name == "floor" || name == "ceil") return call(name, {value()}, Formula::Type::whole);
    if (name == "round") return rounded(value());
    const auto found = real_functions.find(name);
    if (found == real_functions.end()) scanner_.refuse(fmt::format("unknown function '{}'", name));
    return call(found->second, {value()}, Formula::Type::real);
  }

  std::optional<std::string_view> accept_one(std::initializer_list<std::string_view> symbols) {
    for (const std::string_view symbol : symbols) {
      if (scanner_.accept(symbol)) return symbol;
    }
    return std::nullopt;
  }

  Scanner& scanner_;
  Stage& stage_;
  int depth_ = 0;
};

}  // namespace

Formula read_value(Scanner& scanner, Stage& stage) {
  return ExpressionParser(scanner, stage).value();
}

Formula read_condition(Scanner& scanner, Stage& stage) {
  return ExpressionParser(scanner, stage).condition();
}

Formula parse_condition(const std::string& text, Stage& stage) {
  Scanner scanner(text);
  Formula condition = read_condition(scanner, stage);
  scanner.expect_end();
  return condition;
}

std::optional<Formula> take_where(Stage& stage) {
  stage.take_if("where_merge", {"auto", "true"});
  const auto text = stage.text("where");
  return text ? std::optional(parse_condition(*text, stage)) : std::nullopt;
}

}  // namespace onepath::pdal
