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

}  // namespace onepath::array
