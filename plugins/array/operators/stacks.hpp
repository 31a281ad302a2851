// Stacks of matrices: their shapes, and the types in which linear algebra works on them.
#pragma once

#include "operators/operand.hpp"

namespace onepath::array {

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
