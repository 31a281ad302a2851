#include "job/workspace.hpp"

#include <cstring>

#include "errors.hpp"

namespace onepath::core {
namespace {

// Left to a copy or to pinning, fresh pages would be faulted in by a single thread.
void touch_pages(const JobContext& context, const StorageList& storages) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t share = std::size_t{2} << 20;
  std::vector<std::span<std::byte>> pieces;
  for (const auto& storage : storages) {
    auto* bytes = static_cast<std::byte*>(storage->host.get());
    for (std::size_t at = 0; at + share <= storage->bytes; at += share)
      pieces.emplace_back(bytes + at, share);
  }
  context.registry.host_backend().parallel_for(context.settings.threads, pieces.size(),
                                               [&](std::size_t piece) {
                                                 for (std::size_t at = 0; at < share; at += page)
                                                   pieces[piece][at] = {};
                                               });
}

}  // namespace

Workspace::Workspace(const JobContext& context, Stream& stream)
    : context_(context), stream_(stream), transfer_(stream) {}

Workspace::~Workspace() {
  guarded([this] { stream_.synchronize(); });  // any failure here follows one that is on its way up
  for (const auto& storage : storages_) storage->device.reset();
}

Memory Workspace::take(std::size_t bytes) {
  if (is_device() && bytes > context_.settings.device_memory.value_or(SIZE_MAX) - held_bytes_) {
    throw Error("the job has outgrown --device-memory", ONEPATH_OUT_OF_MEMORY);
  }
  Memory memory = stream_.allocate(bytes);
  held_bytes_ += bytes;
  return memory;
}

void Workspace::allocate(const std::shared_ptr<Storage>& storage) {
  std::unique_lock lock(mutex_);
  Memory memory = take(storage->bytes);
  lock.unlock();
  adopt(storage, std::move(memory));
}

void Workspace::adopt(const std::shared_ptr<Storage>& storage, Memory memory) {
  const std::lock_guard lock(mutex_);
  storages_.push_back(storage);
  memory_of(*storage) = std::move(memory);
}

void* Workspace::scratch(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  return scratch_.emplace_back(take(bytes)).get();
}

void Workspace::upload(const StorageList& storages) {
  if (!is_device()) return;
  for (const auto& storage : storages) allocate(storage);
  transfer_.upload(storages);
}

void Workspace::download(const StorageList& storages) {
  if (!is_device()) return;
  Backend& cpu = context_.registry.host_backend();
  for (const auto& storage : storages) storage->host = cpu.allocate(0, storage->bytes);
  touch_pages(context_, storages);
  transfer_.download(storages);
}

void Workspace::read_back(const onepath_copy& copy) {
  if (is_device()) return transfer_.read_back(copy);
  std::memcpy(copy.to, copy.from, copy.bytes);
}

}  // namespace onepath::core
