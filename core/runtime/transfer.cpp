#include "runtime/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "errors.hpp"

namespace onepath::core {
namespace {

std::byte* bytes_of(const Memory& memory) { return static_cast<std::byte*>(memory.get()); }

// Left to a copy or to pinning, fresh pages would be faulted in by a single thread.
void touch_pages(Crew& crew, std::size_t rank, const Pool::Block& block) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t share = std::size_t{2} << 20;
  crew.parallel_for(rank, block.bytes / share, [&](std::size_t piece) {
    for (std::size_t at = 0; at < share; at += page)
      bytes_of(block.memory)[piece * share + at] = {};
  });
}

// Whether only padding lies between them.
bool are_neighbors(const Placed& first, const Placed& second) {
  const Pool::Block* block = Pool::block_of(first.on_device);
  if (block == nullptr || block != Pool::block_of(second.on_device)) return false;
  const auto apart =
      static_cast<std::size_t>(bytes_of(second.on_device) - bytes_of(first.on_device));
  return apart <= first.storage->bytes + buffer_alignment;
}

}  // namespace

Transfer::Transfer(Runtime& runtime, Device& device, Activity direction,
                   std::vector<Placed> buffers, std::size_t job)
    : runtime_(runtime),
      device_(device),
      buffers_(std::move(buffers)),
      span_{direction, device.index(), job} {
  std::vector<const Placed*> others;
  for (const Placed& buffer : buffers_) {
    Storage& storage = *buffer.storage;
    span_.bytes += storage.bytes;
    if (!is_upload()) storage.host = runtime.host_pool().take(storage.bytes);
    Pool::Block* block = Pool::block_of(storage.host);
    if (block != nullptr && storage.bytes >= small_buffer_bytes) {
      pin(*block, !is_upload());
      add_copy(storage.host.get(), buffer.on_device.get(), storage.bytes);
    } else if (storage.bytes > 0) {
      others.push_back(&buffer);
    }
  }
  if (!others.empty()) stage(std::move(others));
}

void Transfer::add_copy(void* on_host, void* on_device, std::size_t bytes) {
  copies_.push_back(is_upload() ? onepath_copy{on_device, on_host, bytes}
                                : onepath_copy{on_host, on_device, bytes});
}

void Transfer::stage(std::vector<const Placed*> buffers) {
  std::sort(buffers.begin(), buffers.end(),
            [](const Placed* a, const Placed* b) { return a->on_device < b->on_device; });
  std::size_t room = 0;
  for (const Placed* buffer : buffers) room += buffer->storage->bytes + buffer_alignment;
  staging_ = runtime_.host_pool().take(std::bit_ceil(std::max(room, small_buffer_bytes)));
  pin(*Pool::block_of(staging_), true);

  std::size_t end = 0;
  const Placed* before = nullptr;
  for (const Placed* buffer : buffers) {
    Storage& storage = *buffer->storage;
    std::size_t offset = (end + buffer_alignment - 1) / buffer_alignment * buffer_alignment;
    if (before != nullptr && are_neighbors(*before, *buffer)) {
      offset = staged_.back().offset + (bytes_of(buffer->on_device) - bytes_of(before->on_device));
      copies_.back().bytes += offset + storage.bytes - end;
    } else {
      add_copy(bytes_of(staging_) + offset, buffer->on_device.get(), storage.bytes);
    }
    if (is_upload()) std::memcpy(bytes_of(staging_) + offset, storage.host.get(), storage.bytes);
    staged_.push_back({&storage, offset});
    end = offset + storage.bytes;
    before = buffer;
  }
}

// Pinning is only a matter of speed, so a refusal is no error.
void Transfer::pin(Pool::Block& block, bool is_blank) {
  const std::lock_guard lock(block.mutex);
  if (std::exchange(block.is_prepared, true)) return;
  if (is_blank) touch_pages(runtime_.crew(), span_.job, block);
  if (!runtime_.settings().optimizations.pinned_memory) return;
  const onepath_transfer& table = device_.backend().transfer();
  const int device = device_.index();
  if (table.pin(device, block.memory.get(), block.bytes) != ONEPATH_OK) return;
  block.pin.reset(block.memory.get(),
                  [unpin = table.unpin, device](void* memory) { unpin(device, memory); });
}

Transfer::~Transfer() {
  if (stream_ != nullptr)
    guarded([this] { stream_->synchronize(); });  // a failure is on its way up
}

void Transfer::queue(const Stream& kernels) {
  const onepath_transfer& table = device_.backend().transfer();
  Device::CopyStream& own = device_.copies(span_.activity);
  stream_ = runtime_.settings().optimizations.several_streams ? &own.stream : &kernels;
  const std::lock_guard lock(own.queuing);
  if (!is_upload()) stream_->wait(kernels.record());
  events_.push_back(stream_->record());
  check((is_upload() ? table.upload : table.download)(stream_->handle(), copies_.data(),
                                                      copies_.size()));
  events_.push_back(stream_->record());
  if (is_upload()) kernels.wait(events_[1]);
}

Span Transfer::finish() {
  events_[1].synchronize();
  stream_ = nullptr;
  if (!is_upload()) {
    for (const auto& [storage, offset] : staged_) {
      std::memcpy(storage->host.get(), bytes_of(staging_) + offset, storage->bytes);
    }
  }
  span_.start_ms = device_.time_of(events_[0]);
  span_.end_ms = span_.start_ms + events_[1].ms_since(events_[0]);
  return span_;
}

}  // namespace onepath::core
