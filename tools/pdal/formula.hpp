// The text of one of our formulas, built from its parts with the brackets that they need.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace onepath::pdal {

struct Formula {
  enum class Binding { either, both, negation, comparison, sum, product, sign, atom };
  enum class Type { condition, whole, real };

  std::string text;
  Binding binding = Binding::atom;
  Type type = Type::real;

  bool is_condition() const { return type == Type::condition; }
};

Formula constant(double value);
Formula call(std::string_view function, const std::vector<Formula>& arguments, Formula::Type type);
Formula minus(const Formula& value);
Formula negation(const Formula& condition);

// `symbol` is one of: or and < <= > >= == != + - * /
Formula combine(const Formula& left, std::string_view symbol, const Formula& right);

// All of `parts`, of which there is at least one, with `symbol` between them.
Formula combine_all(const std::vector<Formula>& parts, std::string_view symbol);

// To the nearest whole number, with halves away from zero, as PDAL rounds.
Formula rounded(const Formula& value);

}  // namespace onepath::pdal
