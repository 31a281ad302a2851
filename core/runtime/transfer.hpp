// Every upload and download passes through here, and is told to the timeline.
#pragma once

#include "runtime/runtime.hpp"

namespace onepath::core {

// A storage, and where it lies on a device.
struct Placed {
  std::shared_ptr<Storage> storage;
  Memory on_device;
};

// Whose copies they are. `job` also ranks the host's part of the work.
struct Sender {
  Runtime& runtime;
  Timeline& timeline;
  std::size_t job;
};

// One batch of copies. Its destructor waits for them.
//
// Large buffers of the host's pool are pinned, once, and copied in place. All others pass through
// one pinned block, in which those that are neighbours on the device make a single copy.
class Transfer {
 public:
  // A download gives its storages host memory.
  Transfer(Sender sender, Device& device, Direction direction, std::vector<Placed> buffers);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  // An upload comes before all that `kernels` is given later, and a download after all that it has.
  void queue(const Stream& kernels);
  TransferTotals finish();  // waits for it

 private:
  struct Staged {
    Storage* storage;
    std::size_t offset;
  };

  bool is_upload() const { return direction_ == Direction::upload; }
  void add_copy(void* on_host, void* on_device, std::size_t bytes);
  void stage(std::vector<const Placed*> buffers);
  bool pin(Pool::Block& block, bool is_blank);
  TransferTotals await_and_tell();
  void tell(const Stream& stream, double start_ms, double ms) const;
  std::size_t bytes() const;

  const Sender sender_;
  Device& device_;
  const Direction direction_;
  const std::vector<Placed> buffers_;
  std::vector<bool> is_pinned_;  // of each buffer, or of the block that it passes through
  std::vector<onepath_copy> copies_;
  Memory staging_;
  std::vector<Staged> staged_;
  const Stream* stream_ = nullptr;  // while copies may be running on it
  double queued_ms_ = 0;
  std::vector<Event> events_;  // before and after
};

// For the storages that needed no upload, because the device's cache had them.
void tell_of_cache_hits(const Sender& sender, const Device& device, const StorageList& storages);

// Waits for the work queued on `stream`, and fetches a few bytes.
void read_back(Timeline& timeline, const Stream& stream, const onepath_copy& copy);

}  // namespace onepath::core
