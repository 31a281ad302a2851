#include "kernels/sparse.hpp"

#include "kernels/loaders.hpp"

namespace onepath::array {

void make_dense(const Run& run, const Sparse& from, const View& to) {
  fill_with_zeros(run, to);
  const std::byte* values = as_dense(run, from.values, to.dtype).data();
  const std::int32_t* indptr = from.indptr;
  const std::int32_t* indices = from.indices;
  const std::size_t line_step = from.is_by_rows ? from.columns : 1;
  const std::size_t index_step = from.is_by_rows ? 1 : from.columns;
  const std::size_t bytes = size_of(to.dtype);
  std::byte* out = to.data();
  for_each(run, from.lines(), [=] ONEPATH_SHARED(std::size_t line) {
    for (std::int32_t entry = indptr[line]; entry < indptr[line + 1]; ++entry) {
      move_element(out, line * line_step + indices[entry] * index_step, values, entry, bytes);
    }
  });
}

void copy_diagonal(const Run& run, const Sparse& square, const View& to) {
  const std::int32_t* indptr = square.indptr;
  const std::int32_t* indices = square.indices;
  const Elements values(square.values);
  const Elements out(to);
  for_each(run, square.lines(), [=] ONEPATH_SHARED(std::size_t line) {
    double found = 0;
    for (std::int32_t entry = indptr[line]; entry < indptr[line + 1]; ++entry) {
      if (static_cast<std::size_t>(indices[entry]) == line) found = values.get<double>(entry);
    }
    out.set(line, found);
  });
}

}  // namespace onepath::array
