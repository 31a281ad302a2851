// What the readers of sparse matrices share: the canonical form, `dtype` and `dense`.
#pragma once

#include "array_io/compressed_lines.hpp"
#include "array_io/source.hpp"

namespace onepath::array {

class SparseSource : public Source {
 public:
  void plan(const Plan& plan) const final;
  void load(const Run& run) const final;

 protected:
  struct Layout {
    std::size_t lines() const { return by_column ? columns : rows; }
    std::size_t line_length() const { return by_column ? rows : columns; }
    Shape shape() const {
      return {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(columns)};
    }

    std::size_t rows = 0;
    std::size_t columns = 0;
    bool by_column = false;
    onepath_dtype dtype = 0;
    std::size_t most_entries = 0;
    std::size_t scratch_an_entry = 0;  // the bytes that `fill` takes
    double seconds = 0;
  };

  Layout layout;

 private:
  // With indices that are in range, though perhaps out of order or repeated.
  virtual void fill(const Run& run, const CompressedLines& matrix) const = 0;

  CompressedLines scratch_matrix(const Run& run) const;
  void load_as_dense(const Run& run) const;
  void load_as_sparse(const Run& run) const;
};

}  // namespace onepath::array
