#include "operators/operand.hpp"

namespace onepath::array {

Operand Operand::of(const Call& call, std::size_t index) {
  const Value input = call.input(index);
  if (!is_sparse(input)) return {plain_input(call, index), std::nullopt};
  const Shape shape = input.attribute<Shape>("shape").value_or(Shape());
  if (shape.size() != 2) throw Error("a sparse matrix must have a shape of two axes");
  const bool is_by_rows = input.attribute<std::string>("sparse") == "csr";
  const std::size_t count = input[values_buffer].size();
  const auto is_list = [&](const char* name, std::size_t size) {
    return input[name].dtype() == ONEPATH_INT32 && input[name].is_dense() &&
           input[name].size() == size;
  };
  if (!is_list(indptr_buffer, shape[is_by_rows ? 0 : 1] + 1) || !is_list(indices_buffer, count) ||
      !input[values_buffer].is_dense()) {
    throw Error("a sparse matrix needs dense arrays: indptr and indices of int32, and its values");
  }
  const Sparse sparse{is_by_rows,
                      shape[0],
                      shape[1],
                      static_cast<const std::int32_t*>(input[indptr_buffer].data()),
                      static_cast<const std::int32_t*>(input[indices_buffer].data()),
                      View::of(input[values_buffer])};
  return {{.dtype = sparse.values.dtype, .shape = shape, .strides = {0, 0}}, sparse};
}

Operand Operand::read(const Plan& plan, std::size_t index) {
  Operand operand = of(plan, index);
  for (const std::string& name : plan.input(index).buffer_names()) plan.input(index).read(name);
  return operand;
}

Operand Operand::transposed() const {
  if (view.rank() < 2) return *this;
  return {view.transposed(), sparse ? std::optional(sparse->transposed()) : std::nullopt};
}

void Operand::copy_to(const Run& run, const View& to) const {
  if (sparse && to.size() == view.size()) return make_dense(run, *sparse, to);
  copy(run, plain(run).broadcast_to(to.shape), to);
}

View Operand::plain(const Run& run) const {
  if (!sparse) return view;
  View dense = temporary(run, view.dtype, view.shape);
  make_dense(run, *sparse, dense);
  return dense;
}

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
