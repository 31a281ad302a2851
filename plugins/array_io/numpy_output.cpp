// Writes .npy and .npz files, little-endian and in C's order.
#include "array_io/payload.hpp"
#include "array_io/stored_types.hpp"
#include "npy/header.hpp"
#include "npz/writer.hpp"
#include "numeric/host_copy.hpp"

namespace onepath::array {
namespace {

using numeric::View;

constexpr std::size_t slab_bytes = 8 << 20;

std::string description_of(const View& view) {
  return codec::npy::description_of(stored_type_of(view.dtype));
}

// Calls `use` with stretches of a view that are of at most `slab_bytes`, in order.
void for_each_slab(const View& view, const std::function<void(const View&)>& use) {
  if (view.bytes() <= slab_bytes) return use(view);
  const std::int64_t rows = view.shape[0];
  const auto step = static_cast<std::int64_t>(slab_bytes / (view.bytes() / rows));
  if (step == 0) {
    for (std::int64_t row = 0; row < rows; ++row) for_each_slab(view.at(0, row), use);
    return;
  }
  for (std::int64_t row = 0; row < rows; row += step) {
    use(view.narrowed(0, row, std::min(step, rows - row)));
  }
}

void emit_array(const Run& run, const View& view, const codec::Sink& sink) {
  sink(codec::bytes_of(codec::npy::make_header(description_of(view), extents_of(view.shape))));
  if (view.size() == 0) return;
  codec::Bytes room;
  std::size_t done = 0;
  for_each_slab(view, [&](const View& slab) {
    if (slab.is_dense()) {
      sink({slab.data(), slab.bytes()});
    } else {
      room.resize(slab.bytes());
      numeric::copy_on_host(run, slab, View::dense(room.data(), slab.dtype, slab.shape));
      sink(room);
    }
    done += slab.bytes();
    run.progress(static_cast<double>(done) / static_cast<double>(view.bytes()));
  });
}

// The axes that all fields start with, and that are not the fields' own.
Shape shape_of_records(const Run& run, const std::vector<NamedView>& fields) {
  Shape shape = fields.empty() ? Shape() : fields[0].view.shape;
  shape.resize(
      std::min(shape.size(), run.input().attribute<std::size_t>("records").value_or(SIZE_MAX)));
  for (const NamedView& field : fields) {
    shape.erase(std::ranges::mismatch(shape, field.view.shape).in1, shape.end());
  }
  return shape;
}

void emit_records(const Run& run, const std::vector<NamedView>& arrays, const codec::Sink& sink) {
  const Shape shape = shape_of_records(run, arrays);
  const std::size_t count = numeric::size_of_shape(shape);
  std::vector<codec::npy::Field> fields;
  std::size_t record_size = 0;
  for (const auto& [name, view] : arrays) {
    const Shape own(view.shape.begin() + std::ssize(shape), view.shape.end());
    fields.push_back({name, description_of(view), extents_of(own), record_size});
    record_size += numeric::size_of_shape(own) * size_of(view.dtype);
  }
  sink(codec::bytes_of(codec::npy::make_header(fields, extents_of(shape))));
  if (record_size == 0) return;
  const std::size_t step = std::max<std::size_t>((1 << 18) / record_size, 1);
  const auto interleave = [&](std::size_t piece) {
    const std::size_t records = std::min(step, count - piece * step);
    codec::Bytes bytes(records * record_size);
    codec::Bytes values;
    for (std::size_t field = 0; field < fields.size(); ++field) {
      const View& view = arrays[field].view;
      const std::size_t each = view.size() / count;
      const std::size_t size = each * size_of(view.dtype);
      if (each == 0) continue;
      values.resize(records * size);
      numeric::Gatherer(view, view.dtype)
          .gather(piece * step * each, records * each, values.data());
      for (std::size_t i = 0; i < records; ++i) {
        std::memcpy(&bytes[i * record_size + fields[field].offset], &values[i * size], size);
      }
    }
    return bytes;
  };
  codec::write_in_order((count + step - 1) / step, run.codec_threads(), interleave, sink);
}

void add_member(const Run& run, codec::npz::Writer& archive, const std::string& name,
                const View& view) {
  archive.add(name, [&](const codec::Sink& sink) { emit_array(run, view, sink); });
}

// The members that scipy.sparse.save_npz gives a sparse array.
void add_matrix(const Run& run, codec::npz::Writer& archive, SparseView matrix) {
  add_member(run, archive, "indices", matrix.indices);
  add_member(run, archive, "indptr", matrix.indptr);
  const std::string format =
      codec::npy::make_header("|S3", {}) + (matrix.by_column ? "csc" : "csr");
  archive.add("format", [&](const codec::Sink& sink) { sink(codec::bytes_of(format)); });
  add_member(run, archive, "shape", View::dense(matrix.shape.data(), ONEPATH_INT64, {2}));
  add_member(run, archive, "data", matrix.values);
  bool is_array = true;
  add_member(run, archive, "_is_array", View::dense(&is_array, ONEPATH_BOOL8, {}));
}

}  // namespace

void check_npy(const Call&, const Payload& payload) {
  require_dense(payload, ".npy");
  if (!payload.has_records) require_one_array(payload, ".npy");
}

void write_npy(const Run& run, const Payload& payload) {
  codec::OutputFile file(run.path());
  if (payload.has_records) {
    emit_records(run, payload.arrays, appender(file));
  } else {
    emit_array(run, payload.arrays[0].view, appender(file));
  }
  file.close();
}

void write_npz(const Run& run, const Payload& payload) {
  codec::npz::Writer archive(
      run.path(), run.param<bool>("compress"),
      [&](std::size_t count, const auto& body) { run.parallel_for(count, body); });
  if (payload.sparse) add_matrix(run, archive, *payload.sparse);
  for (const auto& [name, view] : payload.arrays) {
    add_member(run, archive, name.empty() ? "arr_0" : name, view);
  }
  archive.close();
}

}  // namespace onepath::array
