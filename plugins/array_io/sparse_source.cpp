#include "array_io/sparse_source.hpp"

#include <onepath/sdk/array.hpp>

#include "files/fail.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::array {
namespace {

Shape vector_shape(std::size_t length) { return {static_cast<std::int64_t>(length)}; }

}  // namespace

void SparseSource::plan(const Plan& plan) const {
  if (std::max({layout.rows, layout.columns, layout.most_entries}) >= INT32_MAX) {
    codec::fail("a sparse matrix of {} x {} with up to {} entries is beyond 32-bit indices",
                layout.rows, layout.columns, layout.most_entries);
  }
  const onepath_dtype dtype = wanted_dtype(plan, layout.dtype);
  const std::size_t entries = layout.most_entries;
  const bool is_dense = plan.param<bool>("dense");
  plan.reserve_scratch(entries * layout.scratch_an_entry);
  if (is_dense || dtype != layout.dtype) plan.reserve_scratch(entries * size_of(layout.dtype));
  if (is_dense) {
    add_buffer(plan, data_buffer, dtype, layout.shape());
    plan.reserve_scratch((layout.lines() + 1) * sizeof(std::int32_t));
    plan.reserve_scratch(entries * sizeof(std::int32_t));
  } else {
    plan.output().set_attribute("sparse", std::string(layout.by_column ? "csc" : "csr"));
    plan.output().set_attribute("shape", layout.shape());
    add_buffer(plan, indptr_buffer, ONEPATH_INT32, vector_shape(layout.lines() + 1));
    add_buffer(plan, indices_buffer, ONEPATH_INT32, vector_shape(entries));
    add_buffer(plan, values_buffer, dtype, vector_shape(entries));
  }
  const std::size_t items = is_dense ? layout.rows * layout.columns : entries;
  plan.count_items(items);
  plan.estimate("cpu", layout.seconds + static_cast<double>(items) * 2e-9);
}

void SparseSource::load(const Run& run) const {
  if (run.param<bool>("dense")) return load_as_dense(run);
  if (run.output().attribute<Shape>("shape") != layout.shape()) fail_as_changed();
  load_as_sparse(run);
}

CompressedLines SparseSource::scratch_matrix(const Run& run) const {
  return {{run.scratch<std::int32_t>(layout.lines() + 1), layout.lines() + 1},
          run.scratch<std::int32_t>(layout.most_entries),
          run.scratch<std::byte>(layout.most_entries * size_of(layout.dtype)),
          layout.dtype};
}

void SparseSource::load_as_dense(const Run& run) const {
  numeric::View dense =
      planned_buffer(run, data_buffer, wanted_dtype(run, layout.dtype), layout.shape());
  if (dense.base == nullptr) return;
  const CompressedLines matrix = scratch_matrix(run);
  fill(run, matrix);
  sort_and_sum(matrix);
  std::memset(dense.data(), 0, dense.bytes());
  if (layout.by_column) dense = dense.transposed();
  const numeric::Converter convert = numeric::converter(layout.dtype, dense.dtype);
  const auto size = static_cast<std::int64_t>(size_of(layout.dtype));
  for (std::int64_t line = 0; line < dense.shape[0]; ++line) {
    for (std::int64_t entry = matrix.starts[line]; entry < matrix.starts[line + 1]; ++entry) {
      convert(matrix.values + entry * size, 0,
              dense.data() + line * dense.strides[0] + matrix.indices[entry] * dense.strides[1], 0,
              1);
    }
  }
}

void SparseSource::load_as_sparse(const Run& run) const {
  const Shape most = vector_shape(layout.most_entries);
  const std::size_t starts = layout.lines() + 1;
  const auto memory_for = [&](const numeric::View& view, onepath_dtype dtype) {
    const bool will_do = view.base != nullptr && view.dtype == dtype;
    return will_do ? view.data() : run.scratch<std::byte>(view.size() * size_of(dtype));
  };
  const auto indices_for = [&](const char* name, const Shape& shape) {
    const numeric::View view = planned_buffer(run, name, ONEPATH_INT32, shape);
    return reinterpret_cast<std::int32_t*>(memory_for(view, ONEPATH_INT32));
  };
  const numeric::View values =
      planned_buffer(run, values_buffer, wanted_dtype(run, layout.dtype), most);
  const CompressedLines matrix{{indices_for(indptr_buffer, vector_shape(starts)), starts},
                               indices_for(indices_buffer, most),
                               memory_for(values, layout.dtype),
                               layout.dtype};
  fill(run, matrix);
  sort_and_sum(matrix);
  const std::int64_t kept = matrix.starts.back();
  if (values.base != nullptr && values.dtype != layout.dtype) {
    numeric::copy_on_host(run, numeric::View::dense(matrix.values, layout.dtype, {kept}),
                          values.narrowed(0, 0, kept));
  }
  run.output().trim(indices_buffer, kept);
  run.output().trim(values_buffer, kept);
  run.count_items(static_cast<std::uint64_t>(kept));
}

}  // namespace onepath::array
