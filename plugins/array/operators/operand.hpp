// An input that is a plain array or a sparse matrix.
#pragma once

#include "operators/array.hpp"

namespace onepath::array {

struct Operand {
  static Operand of(const Call& call, std::size_t index = 0);
  static Operand read(const Plan& plan, std::size_t index = 0);

  Operand transposed() const;  // in the last two axes, if it has two

  // `to` is dense, and of a shape that this broadcasts to.
  void copy_to(const Run& run, const View& to) const;

  // Its view, or a dense copy if it is sparse.
  View plain(const Run& run) const;

  std::string shape_text() const { return array::shape_text(view.shape); }

  View view;  // of a sparse matrix, only the type and the shape
  std::optional<Sparse> sparse;
};

// All axes but the last two.
Shape stack_shape(const Shape& shape);
Shape joined(Shape first, const Shape& second);

// A dense view with all axes but the last `kept` as one.
View as_stack(const View& dense, std::size_t kept = 2);

// "the matrix", or which one of a stack of that shape.
std::string matrix_name(const Shape& stack, std::int64_t number);

// Throws unless it has two axes or more, and with `is_square` the last two are alike.
void require_matrices(const Operand& operand, bool is_square);

// As in numpy.linalg, where any integers make it float64.
onepath_dtype solution_type(const Operand& a, const Operand& b);
double epsilon_of(onepath_dtype inexact);

// What a multiplication and an addition of that type cost, in operations of float64.
double operations_factor(onepath_dtype dtype);

}  // namespace onepath::array
