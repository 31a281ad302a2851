// The program of one call while it is written, and the buffers that it stands for.
#pragma once

#include "expr/subject.hpp"

namespace onepath::expr {

class Workspace {
 public:
  formula::Builder& builder() { return builder_; }

  Operand operand(Reference reference);  // scaled, and with its nodata

  // The program fails if that is true anywhere in a grid of that shape.
  void forbid(Wire condition, Shape shape, std::string message);

  formula::Program finish(const Shape& grid, std::vector<formula::Sink> sinks) const;

  void declare(const Plan& plan, const formula::Program& program) const;  // what it reads

  // Whether each place in the first two axes of the result needs only that place of each buffer.
  bool is_local(const formula::Program& program) const;

 private:
  struct Input {
    Value value;
    std::string buffer;
  };

  struct ShapedCheck {
    formula::Check check;
    Shape shape;
  };

  Term load(const Value& value, const std::string& buffer);

  formula::Builder builder_;
  std::vector<Input> inputs_;
  std::vector<ShapedCheck> checks_;
};

// By the places of the whole grid, of which only a window is there in a tiled job.
View view_of(const Buffer& buffer);

}  // namespace onepath::expr
