// A parsed formula, which knows no types and no shapes yet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "numeric/view.hpp"

namespace onepath::formula {

struct Imaginary {
  double value;
};

using Number = std::variant<bool, std::int64_t, double, Imaginary>;

// One item between square brackets. Its bounds are nodes.
struct Selector {
  numeric::Subscript::Kind kind = numeric::Subscript::Kind::slice;
  std::optional<std::size_t> start{};  // or the index
  std::optional<std::size_t> stop{};
  std::optional<std::size_t> step{};
};

struct Node {
  enum class Kind { number, name, parameter, call, subscript };

  Kind kind;
  std::size_t place;   // in the text
  std::string name{};  // an operator is a call of NumPy's function for it
  Number number{};
  std::vector<std::size_t> children{};
  std::vector<Selector> selectors{};
};

struct Syntax {
  // Throws for bad grammar, an unknown function or a wrong number of arguments.
  static Syntax parse(std::string text);

  bool has_subscripts() const;
  bool asks_about_grid() const;  // by index, size or fftfreq

  std::string text;
  std::vector<Node> nodes;  // each after those that it uses, so the last is the whole formula
};

}  // namespace onepath::formula
