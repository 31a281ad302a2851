// Keeps freed memory for the next request: fresh memory costs more than most kernels.
#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <span>

#include "modules/backend.hpp"

namespace onepath::core {

// Thread-safe, and never waits for a stream. All that it handed out must be gone before it is.
// A block comes back when its last Memory goes, and no queued work may use it by then, unless
// `give_back_after` was told.
class Pool {
 public:
  struct Block {
    Memory memory;
    std::size_t bytes = 0;
    const Stream* busy_on = nullptr;
    std::optional<Event> busy_until;

    // A transfer pins a block of the host once, for all who use it later.
    std::mutex mutex;
    bool is_prepared = false;
    Memory pin;
  };

  // A device's limit is strict. The host's only says when cached blocks go: jobs keep to it by
  // waiting to start.
  Pool(Backend& backend, int device, std::size_t limit, bool caches = true)
      : backend_(backend), device_(device), limit_(limit), caches_(caches) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  // What a request takes: one of eight sizes for each doubling, so that similar jobs share blocks.
  static std::size_t block_size(std::size_t bytes);
  static Block* block_of(const Memory& memory);  // null for memory from elsewhere

  // With a `stream`, the block may still be in use on another, and `stream` is made to wait for
  // that. Throws ONEPATH_OUT_OF_MEMORY if releasing all cached blocks does not help.
  Memory take(std::size_t bytes, const Stream* stream = nullptr);

  // For memory that only the work before `event`, on `stream`, still uses.
  static void give_back_after(Memory memory, const Stream& stream, const Event& event);
  // Says that `stream` has been synchronized.
  void settle(const Stream& stream);

  // Releases the cached blocks: all, or those beyond what has been in use at once.
  void release_cache();
  void trim();

 private:
  using Blocks = std::list<Block>;
  struct Return;

  Blocks::iterator find_cached(std::size_t bytes, bool may_be_busy);
  Blocks::iterator allocate(std::size_t bytes, Blocks& dropped);
  Blocks release_down_to(std::size_t bytes);

  Backend& backend_;
  const int device_;
  const std::size_t limit_;
  const bool caches_;
  std::mutex mutex_;
  Blocks in_use_;
  Blocks cached_;         // the least recently used first
  std::size_t held_ = 0;  // the bytes of both
  std::size_t used_ = 0;
  std::size_t most_used_ = 0;
};

}  // namespace onepath::core
