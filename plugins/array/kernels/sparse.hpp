// A compressed sparse matrix.
#pragma once

#include "kernels/elements.hpp"

namespace onepath::array {

struct Sparse {
  Sparse transposed() const { return {!is_by_rows, columns, rows, indptr, indices, values}; }
  std::int64_t lines() const { return is_by_rows ? rows : columns; }

  bool is_by_rows;
  std::int64_t rows;
  std::int64_t columns;
  const std::int32_t* indptr;
  const std::int32_t* indices;
  View values;
};

// `to` is dense.
void make_dense(const Run& run, const Sparse& from, const View& to);

// Its real parts. `to` is dense.
void copy_diagonal(const Run& run, const Sparse& square, const View& to);

}  // namespace onepath::array
