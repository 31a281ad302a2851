#include "runtime/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "errors.hpp"
#include "values/megabytes.hpp"

namespace onepath::core {

struct Pool::Return {
  void operator()(void*) const {
    const std::lock_guard lock(pool->mutex_);
    pool->used_ -= block->bytes;
    pool->cached_.splice(pool->cached_.end(), pool->in_use_, block);
    if (!pool->caches_) pool->release_down_to(0);
  }

  Pool* pool;
  Blocks::iterator block;
};

std::size_t Pool::block_size(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX) throw Error("an allocation's size overflows");
  // Coarse sizes let jobs use each other's blocks. Large ones are finer, as their slack is dear.
  const std::size_t power = std::bit_floor(bytes);
  const std::size_t step = std::max(std::clamp<std::size_t>(power / 8, 256, 4 << 20), power / 32);
  return std::max((bytes + step - 1) / step * step, step);  // an empty buffer still has an address
}

Pool::Block* Pool::block_of(const Memory& memory) {
  const Return* way_back = std::get_deleter<Return>(memory);
  return way_back == nullptr ? nullptr : &*way_back->block;
}

Memory Pool::take(std::size_t bytes, const Stream* stream) {
  bytes = block_size(bytes);
  Blocks dropped;
  std::unique_lock lock(mutex_);
  auto block = find_cached(bytes, stream != nullptr && caches_);
  if (block == cached_.end()) block = allocate(bytes, dropped);
  if (block->busy_until && stream != nullptr) {
    stream->wait(*block->busy_until);
    block->busy_on = stream;  // it may come back before that stream has been synchronized
  }
  in_use_.splice(in_use_.end(), cached_, block);
  most_used_ = std::max(most_used_, used_ += block->bytes);
  lock.unlock();
  return {block->memory.get(), Return{this, block}};
}

// A device's jobs have claimed exact sizes. On the host, a somewhat larger block will do.
Pool::Blocks::iterator Pool::find_cached(std::size_t bytes, bool may_be_busy) {
  const std::size_t most = backend_.has_own_memory() ? bytes : bytes + bytes / 4;
  const auto cost = [](const Block& block) {
    return std::pair(block.busy_on != nullptr, block.bytes);
  };
  auto best = cached_.end();
  for (auto block = cached_.end(); block != cached_.begin();) {
    --block;
    if (block->bytes < bytes || block->bytes > most || (block->busy_on && !may_be_busy)) continue;
    if (best == cached_.end() || cost(*block) < cost(*best)) best = block;
    if (cost(*best) == std::pair(false, bytes)) break;
  }
  return best;
}

Pool::Blocks::iterator Pool::allocate(std::size_t bytes, Blocks& dropped) {
  const std::size_t comfortable = limit_ / 5 * 4;
  dropped = release_down_to(comfortable - std::min(comfortable, bytes));
  // Unpinning waits for the device, so the host's blocks go only once the pool is unlocked.
  if (backend_.has_own_memory()) dropped.clear();
  if (backend_.has_own_memory() && bytes > limit_ - held_) {
    throw Error(
        fmt::format("the job has outgrown the {} that it may use on the device", megabytes(limit_)),
        ONEPATH_OUT_OF_MEMORY);
  }
  Memory memory;
  try {
    memory = backend_.allocate(device_, bytes);
  } catch (const Error& error) {
    if (error.status() != ONEPATH_OUT_OF_MEMORY) throw;
    dropped.clear();
    release_down_to(0);
    memory = backend_.allocate(device_, bytes);
  }
  Block& block = cached_.emplace_back();
  block.memory = std::move(memory);
  block.bytes = bytes;
  held_ += bytes;
  return std::prev(cached_.end());
}

Pool::Blocks Pool::release_down_to(std::size_t bytes) {
  Blocks dropped;
  for (auto block = cached_.begin(); held_ > bytes && block != cached_.end();) {
    if (block->busy_on != nullptr) {
      ++block;
      continue;
    }
    held_ -= block->bytes;
    dropped.splice(dropped.end(), cached_, block++);
  }
  return dropped;
}

void Pool::release_cache() {
  Blocks dropped;  // after the lock has gone
  const std::lock_guard lock(mutex_);
  dropped = release_down_to(0);
  most_used_ = used_;
}

// Every search for a size that is not there walks the whole cache, so its length is limited too.
void Pool::trim() {
  constexpr std::size_t always_kept = std::size_t{64} << 20;
  constexpr std::size_t most_blocks = 512;
  Blocks dropped;
  const std::lock_guard lock(mutex_);
  std::size_t wanted = held_;
  auto oldest = cached_.begin();
  for (std::size_t left = cached_.size(); left > most_blocks; --left) wanted -= oldest++->bytes;
  dropped = release_down_to(std::min(wanted, always_kept + most_used_ + most_used_ / 4));
}

void Pool::give_back_after(Memory memory, const Stream& stream, const Event& event) {
  const Return way_back = *std::get_deleter<Return>(memory);
  {
    const std::lock_guard lock(way_back.pool->mutex_);
    way_back.block->busy_on = &stream;
    way_back.block->busy_until = event;
  }
  memory.reset();
}

void Pool::settle(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  for (Blocks* blocks : {&cached_, &in_use_}) {
    for (Block& block : *blocks) {
      if (block.busy_on != &stream) continue;
      block.busy_on = nullptr;
      block.busy_until.reset();
    }
  }
  if (!caches_) release_down_to(0);
}

}  // namespace onepath::core
