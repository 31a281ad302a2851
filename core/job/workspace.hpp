// The memory and the stream that some steps of one job run with.
#pragma once

#include <mutex>
#include <optional>

#include "job/job.hpp"

namespace onepath::core {

// Its destructor waits for the stream, so whatever queued work uses is safe on every way out, as
// long as it is declared before the Workspace. It then takes back all device memory.
class Workspace {
 public:
  Workspace(const JobContext& context, Stream& stream);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  Stream& stream() const { return stream_; }
  bool is_device() const { return stream_.backend().has_own_memory(); }
  const Transfer& transfer() const { return transfer_; }
  std::size_t peak_bytes() const { return held_bytes_; }  // nothing is given back early

  Memory& memory_of(Storage& storage) const { return is_device() ? storage.device : storage.host; }
  void allocate(const std::shared_ptr<Storage>& storage);
  void adopt(const std::shared_ptr<Storage>& storage, Memory memory);
  void* scratch(std::size_t bytes);

  // Each is one batch on a device, and nothing on the host.
  void upload(const StorageList& storages);
  void download(const StorageList& storages);
  void read_back(const onepath_copy& copy);

 private:
  Memory take(std::size_t bytes);

  const JobContext& context_;
  Stream& stream_;
  Transfer transfer_;
  std::mutex mutex_;  // a kernel may allocate on its stream's thread
  std::size_t held_bytes_ = 0;
  StorageList storages_;
  std::vector<Memory> scratch_;
};

}  // namespace onepath::core
