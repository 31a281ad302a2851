#include "values/value.hpp"

#include <fmt/core.h>
#include <onepath/sdk/dtype.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace onepath::core {
namespace {

std::atomic<std::uint64_t> next_identity{1};

std::int64_t multiply_add(const Buffer& buffer, std::int64_t a, std::int64_t b, std::int64_t c) {
  std::int64_t result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)) {
    throw Error("the size of '" + buffer.name + "' overflows");
  }
  return result;
}

void check_layout(const Buffer& buffer) {
  if (size_of(buffer.dtype) == 0) throw Error("'" + buffer.name + "' has no valid element type");
  if (std::any_of(buffer.shape.begin(), buffer.shape.end(), [](auto size) { return size < 0; })) {
    throw Error("'" + buffer.name + "' has a negative size");
  }
}

}  // namespace

Storage::Storage(std::size_t size) : identity(next_identity++), bytes(size) {}

std::string Storage::key() const {
  return origin.empty() ? fmt::format("{} #{}", name, identity)
                        : fmt::format("{}: {}", origin, name);
}

std::size_t total_bytes(const StorageList& storages) {
  std::size_t bytes = 0;
  for (const auto& storage : storages) bytes += storage->bytes;
  return bytes;
}

Buffer Buffer::dense(std::string name, onepath_dtype dtype, std::vector<std::int64_t> shape) {
  Buffer buffer{std::move(name), dtype, std::move(shape)};
  check_layout(buffer);
  buffer.strides.resize(buffer.shape.size());
  auto bytes = static_cast<std::int64_t>(size_of(dtype));
  for (std::size_t axis = buffer.shape.size(); axis-- > 0;) {
    buffer.strides[axis] = bytes;
    bytes = multiply_add(buffer, bytes, buffer.shape[axis], 0);
  }
  buffer.storage = std::make_shared<Storage>(bytes);
  return buffer;
}

Buffer Buffer::laid_out(const onepath_buffer& layout) {
  if (layout.strides == nullptr) {
    return dense(layout.name, layout.dtype, {layout.shape, layout.shape + layout.rank});
  }
  Buffer buffer{layout.name,
                layout.dtype,
                {layout.shape, layout.shape + layout.rank},
                {layout.strides, layout.strides + layout.rank}};
  check_layout(buffer);
  return buffer;
}

std::pair<std::int64_t, std::int64_t> Buffer::extent() const {
  std::pair<std::int64_t, std::int64_t> ends{0, size_of(dtype)};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0) return {0, 0};
    std::int64_t& end = strides[axis] < 0 ? ends.first : ends.second;
    end = multiply_add(*this, shape[axis] - 1, strides[axis], end);
  }
  return ends;
}

void Buffer::describe(void* data, onepath_buffer* out) const {
  const onepath_buffer view{std::min(out->struct_size, sizeof view),
                            name.c_str(),
                            dtype,
                            static_cast<std::int32_t>(shape.size()),
                            shape.data(),
                            strides.data(),
                            data,
                            storage->identity,
                            window ? &*window : nullptr};
  std::memcpy(out, &view, view.struct_size);
}

std::pair<std::uint64_t, std::uint64_t> Buffer::grid() const {
  auto stride = static_cast<std::int64_t>(size_of(dtype));
  bool is_dense = shape.size() >= 2;
  for (std::size_t axis = shape.size(); axis-- > 0 && is_dense && !window; stride *= shape[axis]) {
    is_dense = strides[axis] == stride && shape[axis] > 0;
  }
  if (!is_dense) throw Error("'" + name + "' is no dense grid, and cannot be tiled");
  return {shape[0], shape[1]};
}

void Buffer::narrow_to(const onepath_region& region) {
  std::vector<std::int64_t> part = shape;
  part.at(0) = static_cast<std::int64_t>(region.rows.end - region.rows.begin);
  part.at(1) = static_cast<std::int64_t>(region.columns.end - region.columns.begin);
  Buffer fresh = dense(name, dtype, std::move(part));
  strides = std::move(fresh.strides);
  storage = std::move(fresh.storage);
  offset = 0;
  window = region;
}

}  // namespace onepath::core

const onepath_value::Buffer* onepath_value::find(std::string_view name) const {
  const auto found = std::find_if(buffers.begin(), buffers.end(),
                                  [name](const Buffer& buffer) { return buffer.name == name; });
  return found == buffers.end() ? nullptr : &*found;
}

const onepath_value::Buffer& onepath_value::at(std::string_view name) const {
  if (const Buffer* buffer = find(name)) return *buffer;
  throw onepath::Error("the " + kind + " value has no buffer '" + std::string(name) + "'");
}

onepath_value::Buffer& onepath_value::at(std::string_view name) {
  return buffers[&std::as_const(*this).at(name) - buffers.data()];
}

void onepath_value::set_attribute(const char* buffer, const char* name,
                                  const onepath_datum* datum) {
  onepath::core::Attributes& all = buffer == nullptr ? attributes : at(buffer).attributes;
  datum == nullptr ? all.remove(name) : all.set(name, *datum);
}

void onepath_value::put(Buffer buffer) {
  Buffer& place = find(buffer.name) == nullptr ? buffers.emplace_back() : at(buffer.name);
  place = std::move(buffer);
}
