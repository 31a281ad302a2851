#include "array_io/payload.hpp"

#include <onepath/sdk/array.hpp>

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::array {
namespace {

numeric::View view_of(const Value& array, const std::string& buffer, bool is_plan) {
  return numeric::View::of(is_plan ? array.read(buffer) : array[buffer]);
}

Payload payload_of_one(const Value& array, const std::optional<std::string>& key, bool is_plan) {
  Payload payload;
  if (const auto form = array.attribute<std::string>("sparse")) {
    if (key) codec::fail("a sparse matrix is stored without a name; leave out 'key'");
    payload.sparse = {*form == "csc", array.attribute<Shape>("shape").value(),
                      view_of(array, indptr_buffer, is_plan),
                      view_of(array, indices_buffer, is_plan),
                      view_of(array, values_buffer, is_plan)};
    return payload;
  }
  const std::vector<std::string> names = array.buffer_names();
  const bool has_records = array.attribute<std::size_t>("records").has_value();
  if (names.size() == 1 && (names[0] == data_buffer || !has_records)) {
    const std::string name = key.value_or(names[0] == data_buffer ? "" : names[0]);
    payload.arrays = {{name, view_of(array, names[0], is_plan)}};
    payload.columns =
        array.attribute<decltype(payload.columns)>("columns").value_or(payload.columns);
  } else if (key) {
    if (!array.has(*key)) {
      codec::fail("no array is named {}; the input has {}", codec::excerpt(*key),
                  codec::listed(names));
    }
    payload.arrays = {{*key, view_of(array, *key, is_plan)}};
  } else {
    payload.has_records = has_records;
    for (const auto& name : names) payload.arrays.push_back({name, view_of(array, name, is_plan)});
  }
  return payload;
}

}  // namespace

std::size_t Payload::bytes() const {
  if (sparse) return sparse->indptr.bytes() + sparse->indices.bytes() + sparse->values.bytes();
  std::size_t total = 0;
  for (const NamedView& array : arrays) total += array.view.bytes();
  return total;
}

Payload payload_of(const Call& call, bool is_plan) {
  const auto key = call.optional_param<std::string>("key");
  if (call.input_count() == 1) return payload_of_one(call.input(), key, is_plan);
  if (key) codec::fail("several inputs are named by their ids; leave out 'key'");
  Payload payload;
  for (const Stage::Input& source : call.stages().back().inputs()) {
    const Value array = call.input(payload.arrays.size());
    if (std::ranges::count(payload.arrays, source.name, &NamedView::name) > 0) {
      codec::fail("the input '{}' is given twice", source.name);
    }
    payload.arrays.push_back({source.name, view_of(array, plain_buffer(array), is_plan)});
  }
  return payload;
}

void require_dense(const Payload& payload, const char* format) {
  if (!payload.sparse) return;
  codec::fail(
      "{} cannot hold a sparse matrix; write .npz or .mtx, or make it dense with array.cast",
      format);
}

void require_one_array(const Payload& payload, const char* format) {
  if (payload.arrays.size() == 1) return;
  std::vector<std::string> names;
  names.reserve(payload.arrays.size());
  for (const NamedView& array : payload.arrays) names.push_back(array.name);
  codec::fail("{} holds one array, and the input has {}; write .npz, or choose one with 'key'",
              format, codec::listed(names));
}

numeric::View as_matrix(numeric::View view, const char* format) {
  if (view.rank() > 2) {
    codec::fail("{} holds at most two axes, and the shape is {}; use array.reshape, or write .npy",
                format, shape_text(view.shape));
  }
  while (view.rank() < 2) view = view.with_new_axis(view.rank());
  return view;
}

}  // namespace onepath::array
