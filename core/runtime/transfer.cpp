#include "runtime/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "errors.hpp"
#include "profile/named_range.hpp"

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

// Copies, and the text that their keys point to.
class CopyList {
 public:
  CopyList(const Timeline& timeline, std::size_t count)
      : is_wanted_(timeline.tracker().is_enabled() || timeline.has_listener()) {
    if (is_wanted_) keys_.reserve(count);
  }

  void add(const Storage& storage, Copy copy) {
    if (!is_wanted_) return;
    copy.key = keys_.emplace_back(storage.key());
    copy.bytes = storage.bytes;
    copies_.push_back(copy);
  }

  std::span<const Copy> copies() const { return copies_; }

 private:
  const bool is_wanted_;
  std::vector<std::string> keys_;  // never grows past its first capacity
  std::vector<Copy> copies_;
};

}  // namespace

Transfer::Transfer(Sender sender, Device& device, Direction direction, std::vector<Placed> buffers)
    : sender_(sender),
      device_(device),
      direction_(direction),
      buffers_(std::move(buffers)),
      is_pinned_(buffers_.size(), true) {
  std::vector<const Placed*> others;
  for (const Placed& buffer : buffers_) {
    Storage& storage = *buffer.storage;
    if (!is_upload()) storage.host = sender.runtime.host_pool().take(storage.bytes);
    Pool::Block* block = Pool::block_of(storage.host);
    if (block != nullptr && storage.bytes >= small_buffer_bytes) {
      is_pinned_[&buffer - buffers_.data()] = pin(*block, !is_upload());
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
  staging_ = sender_.runtime.host_pool().take(std::bit_ceil(std::max(room, small_buffer_bytes)));
  const bool is_pinned = pin(*Pool::block_of(staging_), true);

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
    is_pinned_[buffer - buffers_.data()] = is_pinned;
    end = offset + storage.bytes;
    before = buffer;
  }
}

// Pinning is only a matter of speed, so a refusal is no error.
bool Transfer::pin(Pool::Block& block, bool is_blank) {
  const std::lock_guard lock(block.mutex);
  if (std::exchange(block.is_prepared, true))
    return block.pin != nullptr || device_.backend().transfer().pin == nullptr;
  if (is_blank) touch_pages(sender_.runtime.crew(), sender_.job, block);
  if (!sender_.runtime.settings().optimizations.pinned_memory) return false;
  const onepath_transfer& table = device_.backend().transfer();
  const int device = device_.index();
  if (table.pin == nullptr) return true;  // it would gain nothing
  if (table.pin(device, block.memory.get(), block.bytes) != ONEPATH_OK) return false;
  block.pin.reset(block.memory.get(),
                  [unpin = table.unpin, device](void* memory) { unpin(device, memory); });
  return true;
}

// A failure is on its way up. The copies may have been made all the same, so they count. A lost
// device tells no times: an upload, which came first, is then taken to have lasted until now.
Transfer::~Transfer() {
  if (stream_ == nullptr) return;
  const onepath_status status = guarded([this] {
    stream_->synchronize();
    if (events_.size() == 2) await_and_tell();
  });
  if (status == ONEPATH_OK || stream_ == nullptr || events_.size() != 2 || !is_upload()) return;
  guarded([this] { tell(*stream_, queued_ms_, steady_ms() - queued_ms_); });
}

void Transfer::queue(const Stream& kernels) {
  const NamedRange range(sender_.runtime.registry(), is_upload() ? "upload" : "download");
  const onepath_transfer& table = device_.backend().transfer();
  Device::CopyStream& own = device_.copies(direction_);
  stream_ = sender_.runtime.settings().optimizations.several_streams ? &own.stream : &kernels;
  const std::lock_guard lock(own.queuing);
  if (!is_upload()) stream_->wait(kernels.record());
  queued_ms_ = steady_ms();
  events_.push_back(stream_->record());
  check((is_upload() ? table.upload : table.download)(stream_->handle(), copies_.data(),
                                                      copies_.size()));
  events_.push_back(stream_->record());
  if (is_upload()) kernels.wait(events_[1]);
}

TransferTotals Transfer::finish() {
  const TransferTotals totals = await_and_tell();
  if (!is_upload()) {
    for (const auto& [storage, offset] : staged_) {
      std::memcpy(storage->host.get(), bytes_of(staging_) + offset, storage->bytes);
    }
  }
  return totals;
}

std::size_t Transfer::bytes() const {
  std::size_t total = 0;
  for (const Placed& buffer : buffers_) total += buffer.storage->bytes;
  return total;
}

TransferTotals Transfer::await_and_tell() {
  events_[1].synchronize();
  const double ms = std::max(0.0, events_[1].ms_since(events_[0]));
  const double start_ms = device_.time_of(events_[0]);
  tell(*std::exchange(stream_, nullptr), start_ms, ms);
  return {1, bytes(), ms};
}

// Each buffer is given the part of the time that its bytes are of the whole.
void Transfer::tell(const Stream& stream, double start_ms, double ms) const {
  const double ms_per_byte = ms / std::max(1.0, static_cast<double>(bytes()));
  CopyList list(sender_.timeline, buffers_.size());
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const Storage& storage = *buffers_[i].storage;
    list.add(storage, {.direction = direction_,
                       .ms = ms_per_byte * static_cast<double>(storage.bytes),
                       .is_pinned = is_pinned_[i],
                       .device = static_cast<std::uint16_t>(device_.index()),
                       .stream = stream.number(),
                       .cache = storage.is_shared ? CacheUse::miss : CacheUse::none});
  }
  if (list.copies().empty()) return;
  const Phase phase = is_upload() ? Phase::upload : Phase::download;
  sender_.timeline.add({Span::Kind::work, phase, name_of(phase), sender_.job, start_ms,
                        start_ms + ms, &stream, list.copies()});
}

void tell_of_cache_hits(const Sender& sender, const Device& device, const StorageList& storages) {
  CopyList list(sender.timeline, storages.size());
  for (const auto& storage : storages) {
    list.add(*storage,
             {.device = static_cast<std::uint16_t>(device.index()), .cache = CacheUse::hit});
  }
  if (list.copies().empty()) return;
  const double now = steady_ms();
  sender.timeline.add(
      {Span::Kind::work, Phase::upload, "cache hit", sender.job, now, now, nullptr, list.copies()});
}

void read_back(Timeline& timeline, const Stream& stream, const onepath_copy& copy) {
  check(stream.backend().transfer().read_back(stream.handle(), &copy));
  timeline.tracker().record_read_back();
}

}  // namespace onepath::core
