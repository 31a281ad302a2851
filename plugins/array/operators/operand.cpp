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

}  // namespace onepath::array
