#include "operators/stacks.hpp"

namespace onepath::array {

Shape stack_shape(const Shape& shape) { return {shape.begin(), shape.end() - 2}; }

Shape joined(Shape first, const Shape& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

View as_stack(const View& dense, std::size_t kept) {
  const auto end = dense.shape.end() - static_cast<std::ptrdiff_t>(kept);
  const auto count = static_cast<std::int64_t>(numeric::size_of_shape({dense.shape.begin(), end}));
  return View::dense(dense.data(), dense.dtype, joined({count}, {end, dense.shape.end()}));
}

std::string matrix_name(const Shape& stack, std::int64_t number) {
  if (stack.empty()) return "the matrix";
  Shape place(stack.size());
  for (std::size_t axis = stack.size(); axis-- > 0; number /= stack[axis]) {
    place[axis] = number % stack[axis];
  }
  return "the matrix at " + array::shape_text(place);
}

void require_matrices(const Operand& operand, bool is_square) {
  const Shape& shape = operand.view.shape;
  if (shape.size() >= 2 && (!is_square || shape.back() == shape[shape.size() - 2])) return;
  throw Error(fmt::format("it takes a {}matrix or a stack of them, not the shape {}",
                          is_square ? "square " : "", operand.shape_text()));
}

onepath_dtype solution_type(const Operand& a, const Operand& b) {
  return numeric::promoted(numeric::working_type(a.view.dtype),
                           numeric::working_type(b.view.dtype));
}

double epsilon_of(onepath_dtype inexact) {
  return numeric::part_of(inexact) == ONEPATH_FLOAT32 ? 0x1p-23 : 0x1p-52;
}

double operations_factor(onepath_dtype dtype) {
  const bool is_single = numeric::part_of(numeric::working_type(dtype)) == ONEPATH_FLOAT32;
  return (numeric::holds_complex(dtype) ? 8 : 2) * (is_single ? 0.5 : 1);
}

}  // namespace onepath::array
