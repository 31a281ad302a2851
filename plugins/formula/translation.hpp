// Gives a parsed formula its types and shapes, and writes its instructions.
#pragma once

#include "formula/term.hpp"

namespace onepath::formula {

struct Operand {
  // As seen through `change`, which is given views of this operand's shape.
  Operand rearranged(const std::function<View(const View&)>& change) const;

  Term term;
  Shape shape;
  std::optional<Wire> is_missing{};  // whatever is computed from a missing element is missing too
};

// What the names in a formula mean.
class Scope {
 public:
  virtual ~Scope() = default;

  virtual std::optional<Operand> find(const std::string& name) const = 0;
  virtual std::vector<std::string> names() const = 0;                         // for hints
  virtual const onepath_datum* parameter(const std::string& name) const = 0;  // such as "$gain"
};

// Gives the result's shape, for the shape that the formula's names broadcast to, if it has any.
using GridRule = std::function<Shape(const std::optional<Shape>&)>;

// Errors point to their place in the formula.
Operand translate(const Syntax& syntax, Builder& builder, const Scope& scope,
                  const GridRule& grid_for);

}  // namespace onepath::formula
