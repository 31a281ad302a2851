#include "formula.hpp"

#include <fmt/core.h>

#include <cmath>

#include "scanner.hpp"

namespace onepath::pdal {
namespace {

using Binding = Formula::Binding;

// `rounded` and division repeat an operand, so nesting them doubles the text each time.
constexpr std::size_t longest_formula = 1 << 16;

std::string operand(const Formula& part, bool needs_brackets) {
  if (part.text.size() > longest_formula) throw Unconvertible("the expression is too long");
  return needs_brackets ? fmt::format("({})", part.text) : part.text;
}

Binding binding_of(std::string_view symbol) {
  if (symbol == "or") return Binding::either;
  if (symbol == "and") return Binding::both;
  if (symbol == "+" || symbol == "-") return Binding::sum;
  return symbol == "*" || symbol == "/" ? Binding::product : Binding::comparison;
}

}  // namespace

Formula constant(double value) {
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 1e15;
  return {fmt::format("{}", value), std::signbit(value) ? Binding::sign : Binding::atom,
          is_whole ? Formula::Type::whole : Formula::Type::real};
}

Formula call(std::string_view function, const std::vector<Formula>& arguments, Formula::Type type) {
  std::string list;
  for (const Formula& argument : arguments) {
    if (!list.empty()) list += ", ";
    list += operand(argument, false);
  }
  return {fmt::format("{}({})", function, list), Binding::atom, type};
}

Formula minus(const Formula& value) {
  return {fmt::format("-{}", operand(value, value.binding < Binding::atom)), Binding::sign,
          value.type};
}

Formula negation(const Formula& condition) {
  return {fmt::format("not {}", operand(condition, condition.binding < Binding::atom)),
          Binding::negation, Formula::Type::condition};
}

Formula combine(const Formula& left, std::string_view symbol, const Formula& right) {
  const Binding binding = binding_of(symbol);
  Formula::Type type = symbol == "/" ? Formula::Type::real : std::max(left.type, right.type);
  if (binding <= Binding::comparison) type = Formula::Type::condition;
  // Sums and products keep their grouping, since floating point is not associative.
  const bool groups_right = right.binding == binding && binding > Binding::both;
  return {fmt::format("{} {} {}", operand(left, left.binding < binding), symbol,
                      operand(right, right.binding < binding || groups_right)),
          binding, type};
}

Formula combine_all(const std::vector<Formula>& parts, std::string_view symbol) {
  Formula all = parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) all = combine(all, symbol, parts[i]);
  return all;
}

Formula rounded(const Formula& value) {
  if (value.type == Formula::Type::whole) return value;
  const Formula half = call("copysign", {constant(0.5), value}, Formula::Type::real);
  return call("trunc", {combine(value, "+", half)}, Formula::Type::whole);
}

}  // namespace onepath::pdal
