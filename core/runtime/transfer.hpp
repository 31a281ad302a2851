// Every upload and download passes through here.
#pragma once

#include "runtime/runtime.hpp"

namespace onepath::core {

// A storage, and where it lies on a device.
struct Placed {
  std::shared_ptr<Storage> storage;
  Memory on_device;
};

// One batch of copies. Its destructor waits for them.
//
// Large buffers of the host's pool are pinned, once, and copied in place. All others pass through
// one pinned block, in which those that are neighbours on the device make a single copy.
class Transfer {
 public:
  // A download gives its storages host memory. `job` ranks the host's part of the work.
  Transfer(Runtime& runtime, Device& device, Activity direction, std::vector<Placed> buffers,
           std::size_t job);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  // An upload comes before all that `kernels` is given later, and a download after all that it has.
  void queue(const Stream& kernels);
  Span finish();  // waits for it

 private:
  struct Staged {
    Storage* storage;
    std::size_t offset;
  };

  bool is_upload() const { return span_.activity == Activity::upload; }
  void add_copy(void* on_host, void* on_device, std::size_t bytes);
  void stage(std::vector<const Placed*> buffers);
  void pin(Pool::Block& block, bool is_blank);

  Runtime& runtime_;
  Device& device_;
  const std::vector<Placed> buffers_;
  Span span_;
  std::vector<onepath_copy> copies_;
  Memory staging_;
  std::vector<Staged> staged_;
  const Stream* stream_ = nullptr;  // while copies may be running on it
  std::vector<Event> events_;       // before and after
};

}  // namespace onepath::core
