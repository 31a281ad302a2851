#include "engine/foreign_buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <onepath/sdk/dtype.hpp>

#include "errors.hpp"

namespace onepath::engine {
namespace {

// A host aligns a complex number as one of its parts. A device loads it whole.
void require_readable(const core::Buffer& buffer, const void* data, bool is_on_device) {
  const bool is_complex = buffer.dtype == ONEPATH_COMPLEX64 || buffer.dtype == ONEPATH_COMPLEX128;
  const auto size = static_cast<std::int64_t>(size_of(buffer.dtype));
  const std::int64_t alignment = is_complex && !is_on_device ? size / 2 : size;
  bool is_aligned = reinterpret_cast<std::intptr_t>(data) % alignment == 0;
  for (std::size_t axis = 0; axis < buffer.shape.size(); ++axis) {
    is_aligned &= buffer.shape[axis] == 1 || buffer.strides[axis] % size == 0;
  }
  if (data == nullptr) throw core::UsageError("'" + buffer.name + "' has no data");
  if (!is_aligned) throw core::UsageError("the elements of '" + buffer.name + "' are not aligned");
}

std::intptr_t start_of(const core::Storage& storage) {
  return reinterpret_cast<std::intptr_t>(storage.host.get());
}

std::intptr_t end_of(const core::Storage& storage) {
  return start_of(storage) + static_cast<std::intptr_t>(storage.bytes);
}

// `run` is in the order of the addresses.
void join(std::span<core::Buffer* const> run, std::intptr_t end) {
  const core::Storage& first = *run[0]->storage;
  const std::intptr_t start = start_of(first);
  const auto joined = std::make_shared<core::Storage>(end - start);
  const auto owners = std::make_shared<core::StorageList>();
  joined->host = core::Memory(owners, first.host.get());
  joined->name = first.name;
  joined->origin = first.origin;
  for (core::Buffer* buffer : run) {
    joined->is_read_only |= buffer->storage->is_read_only;
    buffer->offset += start_of(*buffer->storage) - start;
    owners->push_back(std::exchange(buffer->storage, joined));
  }
}

}  // namespace

void join_overlaps(core::Value& value) {
  std::vector<core::Buffer*> buffers;
  for (core::Buffer& buffer : value.buffers) {
    if (buffer.storage->host && buffer.storage->bytes > 0) buffers.push_back(&buffer);
  }
  std::ranges::sort(buffers, {}, [](const core::Buffer* one) { return start_of(*one->storage); });
  for (auto first = buffers.begin(); first != buffers.end();) {
    const std::intptr_t start = start_of(*(*first)->storage);
    std::intptr_t end = end_of(*(*first)->storage);
    auto last = first + 1;
    for (; last != buffers.end(); ++last) {
      const core::Storage& next = *(*last)->storage;
      // On a device, the joined storage starts aligned.
      if (start_of(next) >= end || (start_of(next) - start) % size_of((*last)->dtype) != 0) break;
      end = std::max(end, end_of(next));
    }
    if (last - first > 1) join({first, last}, end);
    first = last;
  }
}

core::Buffer foreign_buffer(const onepath_buffer& layout, const core::Resident& place) {
  if (layout.name == nullptr || *layout.name == '\0' || layout.rank < 0) {
    throw core::UsageError("a buffer needs a name and a shape");
  }
  if (std::ranges::count(all_dtypes, layout.dtype) == 0) {
    throw core::UsageError(fmt::format("'{}' is of {}, which onepath does not have", layout.name,
                                       name_of(layout.dtype)));
  }
  core::Buffer buffer = core::Buffer::laid_out(layout);
  const auto [first, last] = buffer.extent();
  if (first == last) buffer = core::Buffer::dense(buffer.name, buffer.dtype, buffer.shape);
  buffer.storage = std::make_shared<core::Storage>(last - first);
  buffer.storage->name = buffer.name;
  buffer.offset = -first;
  if (first == last) {
    alignas(16) static std::byte nothing;  // an empty array may have no address
    buffer.storage->host = core::Memory(place.memory, &nothing);
    return buffer;
  }
  const bool is_on_device = place.backend != nullptr && place.backend->has_own_memory();
  require_readable(buffer, layout.data, is_on_device);
  core::Memory memory(place.memory, static_cast<std::byte*>(layout.data) + first);
  if (!is_on_device) {
    buffer.storage->host = std::move(memory);
  } else {
    buffer.storage->resident = {place.backend, place.device, std::move(memory)};
  }
  return buffer;
}

void* address_of(const core::Buffer& buffer) {
  const core::Storage& storage = *buffer.storage;
  return static_cast<std::byte*>((storage.host ? storage.host : storage.resident.memory).get()) +
         buffer.offset;
}

}  // namespace onepath::engine
