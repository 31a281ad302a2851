#include "memory.hpp"

#include <onepath/sdk/status.hpp>

#include <algorithm>
#include <cstring>
#include <new>

namespace onepath::sim {
namespace {

constexpr std::align_val_t alignment{256};
constexpr int poison = 0xff;  // NaN as a float, and far out of range as an index

}  // namespace

void Clock::learn(const Clock& other) {
  for (const auto& [stream, count] : other.counts_)
    counts_[stream] = std::max(counts_[stream], count);
}

bool Clock::covers(const Clock& other) const {
  return std::all_of(other.counts_.begin(), other.counts_.end(), [this](const auto& theirs) {
    const auto ours = counts_.find(theirs.first);
    return ours != counts_.end() && ours->second >= theirs.second;
  });
}

void* Memory::allocate(int device, std::size_t bytes) {
  if (bytes > free_.at(device)) throw Error("sim is out of device memory", ONEPATH_OUT_OF_MEMORY);
  void* memory = std::memset(::operator new(bytes, alignment), poison, bytes);
  blocks_[reinterpret_cast<std::uintptr_t>(memory)] = {device, bytes};
  free_[device] -= bytes;
  return memory;
}

void Memory::use(int device, const void* memory, std::size_t bytes, bool writes, const Clock& now) {
  expect_device(device, memory, bytes);
  Block& block = *find(memory, bytes);
  if (!now.covers(writes ? block.used : block.written)) {
    throw Error("sim: a buffer was used without waiting for its event");
  }
  block.used.learn(now);
  if (writes) block.written = now;
}

void Memory::release(int device, void* memory, const Clock& now) {
  use(device, memory, 0, true, now);
  const auto block = blocks_.extract(reinterpret_cast<std::uintptr_t>(memory));
  if (!block) throw Error("sim: a pointer into the middle of a block was released");
  free_[device] += block.mapped().bytes;
  ::operator delete(memory, alignment);
}

void Memory::expect_device(int device, const void* memory, std::size_t bytes) {
  const Block* block = find(memory, bytes);
  if (block == nullptr || block->device != device) {
    throw Error("sim: a range that is not this device's memory was passed as device memory");
  }
}

void Memory::expect_host(const void* memory) {
  if (find(memory, 1) != nullptr) throw Error("sim: device memory was passed as host memory");
}

Memory::Block* Memory::find(const void* memory, std::size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  auto block = blocks_.upper_bound(address);
  if (block == blocks_.begin()) return nullptr;
  --block;
  return address + bytes <= block->first + block->second.bytes ? &block->second : nullptr;
}

}  // namespace onepath::sim
