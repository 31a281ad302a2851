// Every copy between the host and a device passes through here.
#pragma once

#include <memory>
#include <vector>

#include "modules/backend.hpp"

namespace onepath::core {

using StorageList = std::vector<std::shared_ptr<Storage>>;

std::size_t total_bytes(const StorageList& storages);

struct TransferTotals {
  int batches = 0;
  std::size_t bytes = 0;
  double ms = 0;

  TransferTotals& operator+=(const TransferTotals& other);
};

// One job's copies on one stream. It must outlive them: it keeps their host memory pinned.
class Transfer {
 public:
  explicit Transfer(const Stream& stream) : stream_(stream) {}

  // Each queues one batch. The storages must have memory on both sides.
  void upload(const StorageList& storages) { submit(storages, true); }
  void download(const StorageList& storages) { submit(storages, false); }

  // For a kernel that needs a count or a bounding box before it can go on.
  void read_back(const onepath_copy& copy);

  // The stream must have been synchronized.
  TransferTotals uploads() const { return totals(true); }
  TransferTotals downloads() const { return totals(false); }
  TransferTotals read_backs() const { return read_backs_; }

 private:
  struct Batch {
    bool to_device;
    std::size_t bytes;
    Event start;
    Event end;
  };

  void submit(const StorageList& storages, bool to_device);
  void pin(const Storage& storage);
  TransferTotals totals(bool to_device) const;

  const Stream& stream_;
  std::vector<Batch> batches_;
  std::vector<Memory> pins_;
  TransferTotals read_backs_;
};

}  // namespace onepath::core
