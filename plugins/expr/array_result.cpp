#include "expr/results.hpp"

namespace onepath::expr {

Subject new_array(const Request& request, Subject subject) {
  const Shape before = subject.is_plain() ? subject.members[0].shape : Shape();
  const Operand result =
      translate(request.syntax, request.workspace.builder(), request.names,
                [&](const std::optional<Shape>& shape) { return shape.value_or(before); });
  const onepath_dtype dtype = request.dtype.value_or(result.term.dtype);
  subject.members = {{.name = array::data_buffer,
                      .dtype = dtype,
                      .shape = result.shape,
                      .computed = result.term.stored(dtype)}};
  subject.stale_attributes.emplace_back("records");
  if (result.shape != before) subject.stale_attributes.emplace_back("columns");
  return subject;
}

}  // namespace onepath::expr
