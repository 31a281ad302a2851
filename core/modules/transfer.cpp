#include "modules/transfer.hpp"

#include "errors.hpp"

namespace onepath::core {

std::size_t total_bytes(const StorageList& storages) {
  std::size_t bytes = 0;
  for (const auto& storage : storages) bytes += storage->bytes;
  return bytes;
}

TransferTotals& TransferTotals::operator+=(const TransferTotals& other) {
  batches += other.batches;
  bytes += other.bytes;
  ms += other.ms;
  return *this;
}

void Transfer::submit(const StorageList& storages, bool to_device) {
  if (storages.empty()) return;
  std::vector<onepath_copy> copies;
  for (const auto& storage : storages) {
    pin(*storage);
    void* on_host = storage->host.get();
    void* on_device = storage->device.get();
    copies.push_back(to_device ? onepath_copy{on_device, on_host, storage->bytes}
                               : onepath_copy{on_host, on_device, storage->bytes});
  }
  const onepath_transfer& table = stream_.backend().transfer();
  const Event start = stream_.record();
  check(
      (to_device ? table.upload : table.download)(stream_.handle(), copies.data(), copies.size()));
  batches_.push_back({to_device, total_bytes(storages), start, stream_.record()});
}

// Pinning is only a matter of speed: a small copy does not repay it, and a refusal is no error.
void Transfer::pin(const Storage& storage) {
  constexpr std::size_t worthwhile_bytes = std::size_t{4} << 20;
  const onepath_transfer& table = stream_.backend().transfer();
  const int device = stream_.device();
  if (storage.bytes < worthwhile_bytes) return;
  if (table.pin(device, storage.host.get(), storage.bytes) != ONEPATH_OK) return;
  pins_.emplace_back(storage.host.get(), [unpin = table.unpin, device, keep = storage.host](
                                             void* memory) { unpin(device, memory); });
}

void Transfer::read_back(const onepath_copy& copy) {
  check(stream_.backend().transfer().read_back(stream_.handle(), &copy));
  read_backs_ += {.batches = 1, .bytes = copy.bytes};
}

TransferTotals Transfer::totals(bool to_device) const {
  TransferTotals sum;
  for (const Batch& batch : batches_) {
    if (batch.to_device == to_device) sum += {1, batch.bytes, batch.end.ms_since(batch.start)};
  }
  return sum;
}

}  // namespace onepath::core
