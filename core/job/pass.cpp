#include "job/pass.hpp"

#include <fmt/core.h>

#include "errors.hpp"
#include "job/kernel_queue.hpp"
#include "job/memory_steps.hpp"
#include "runtime/transfer.hpp"

namespace onepath::core {
namespace {

class PassRun {
 public:
  PassRun(Lease& lease, Steps computes, std::span<const Share> shares, ChainCache* chains)
      : shares_(shares),
        leader_(shares[0].plan.context()),
        device_(lease.device()),
        stream_(lease.stream()),
        kernels_(device_, stream_, computes, shares, chains) {}
  PassRun(const PassRun&) = delete;
  PassRun& operator=(const PassRun&) = delete;

  // Whatever queued work uses is thus safe on every way out.
  ~PassRun() {
    guarded([this] { stream_.synchronize(); });  // a failure here follows one that is on its way up
    if (!device_.is_host()) device_.pool().settle(stream_);
    for (const Share& share : shares_) share.workspace.release_scratch();
  }

  void run() {
    if (!device_.is_host()) {
      kernels_.load_code();
      await_given_data();
      for (const Share& share : shares_) fetch_shared(share);
      upload();
    }
    kernels_.queue();
    const std::vector<StorageList> downloads = list_downloads();
    if (!device_.is_host()) download(downloads);
    stream_.synchronize();
    kernels_.note_times();
    if (!device_.is_host()) note_device(downloads);
  }

 private:
  static JobLog& log_of(const Share& share) { return share.plan.context().log; }

  // A buffer that was not loaded stays absent, and the step that asks for it is refused.
  static StorageList own_uploads(const Share& share) {
    StorageList storages = share.uploads;
    std::erase_if(storages, [](const auto& one) { return one->is_shared || one->host == nullptr; });
    return storages;
  }

  Sender sender() const { return {leader_.runtime, leader_.log.timeline(), leader_.log.number()}; }

  void queue(std::optional<Transfer>& transfer, Direction direction, std::vector<Placed> buffers) {
    if (buffers.empty()) return;
    transfer.emplace(sender(), device_, direction, std::move(buffers));
    transfer->queue(stream_);
  }

  // It waits for its upload, so that no job finds in the cache what may yet fail to arrive.
  void fetch_shared(const Share& share) {
    const auto is_shared = [](const auto& storage) { return storage->is_shared; };
    if (std::none_of(share.uploads.begin(), share.uploads.end(), is_shared)) return;
    DeviceCache& cache = device_.cache();
    const std::lock_guard lock(cache.filling());
    StorageList found;
    for (const auto& storage : share.uploads) {
      Memory memory = storage->is_shared ? cache.find(*storage) : nullptr;
      if (memory == nullptr) continue;
      share.workspace.place(*storage, std::move(memory));
      found.push_back(storage);
    }
    tell_of_cache_hits(sender(), device_, found);

    std::vector<Placed> missing;
    for (const auto& storage : share.uploads) {
      if (!storage->is_shared || share.workspace.memory_of(*storage)) continue;
      share.workspace.allocate(*storage);
      missing.push_back({storage, share.workspace.memory_of(*storage)});
    }
    std::optional<Transfer> transfer;
    queue(transfer, Direction::upload, missing);
    finish(transfer);
    for (const Placed& buffer : missing) cache.insert(*buffer.storage, buffer.on_device);
  }

  void await_given_data() const {
    if (!leader_.job.handover || !leader_.job.handover->has_device_data) return;
    Device::CopyStream& uploads = device_.copies(Direction::upload);
    const std::lock_guard lock(uploads.queuing);
    stream_.wait(uploads.stream.record());
  }

  void upload() { queue(upload_, Direction::upload, kernels_.allocate_inputs(own_uploads)); }

  std::vector<StorageList> list_downloads() const {
    std::vector<StorageList> lists;
    for (const Share& share : shares_) lists.push_back(share.downloads());
    return lists;
  }

  void download(const std::vector<StorageList>& lists) {
    std::vector<Placed> buffers;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      for (const auto& storage : lists[i]) {
        buffers.push_back({storage, shares_[i].workspace.memory_of(*storage)});
      }
    }
    queue(download_, Direction::download, std::move(buffers));
  }

  // Jobs that went together are each given, of a transfer's time, the part of their bytes.
  static TransferTotals part_of(const TransferTotals& whole, const StorageList& storages) {
    if (storages.empty()) return {};
    const std::size_t bytes = total_bytes(storages);
    const double part =
        static_cast<double>(bytes) / std::max(1.0, static_cast<double>(whole.bytes));
    return {1, bytes, whole.ms * part};
  }

  static TransferTotals finish(std::optional<Transfer>& transfer) {
    return transfer ? transfer->finish() : TransferTotals();
  }

  void note_device(const std::vector<StorageList>& downloads) {
    const TransferTotals up = finish(upload_);
    const TransferTotals down = finish(download_);
    const double ms_each = (steady_ms() - start_ms_) / static_cast<double>(shares_.size());
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      log_of(shares_[i]).edit([&](JobRecord& record) {
        record.device = record.device.value_or(device_.index());
        record.device_ms += ms_each;
        record.uploads += part_of(up, own_uploads(shares_[i]));
        record.downloads += part_of(down, downloads[i]);
      });
    }
  }

  const double start_ms_ = steady_ms();
  const std::span<const Share> shares_;
  const JobContext& leader_;
  Device& device_;
  Stream& stream_;
  std::optional<Transfer> upload_;
  std::optional<Transfer> download_;
  KernelQueue kernels_;
};

}  // namespace

Share Share::of_job(JobPlan& plan, Workspace& workspace, const Pass& pass) {
  const auto downloads = [&plan, &workspace, &pass] {
    StorageList missing;
    for (const std::size_t writer : pass.writers) {
      const Call& call = plan.refresh(writer);
      if (call.step().op->is_in_memory && plan.context().job.handover->stays_on_device) {
        keep_on_device(*call.planned(), workspace);
        continue;
      }
      for (const auto& storage : call.planned()->reads) {
        if (!storage->host && !contains(missing, storage) && workspace.memory_of(*storage))
          missing.push_back(storage);
      }
    }
    return missing;
  };
  const bool is_first = &pass == plan.pipeline().passes.data();
  return {plan, workspace, is_first ? all_uploads(plan) : StorageList(), downloads};
}

void run_pass(Lease& lease, Steps computes, std::span<const Share> shares, ChainCache* chains) {
  const JobLog& log = shares[0].plan.context().log;
  log.stop_if_cancelled();
  try {
    PassRun(lease, computes, shares, chains).run();
  } catch (const Error& error) {
    const Device& device = lease.device();
    const bool is_lost =
        error.status() == ONEPATH_DEVICE_FAULT || error.status() == ONEPATH_CODE_FAULT;
    if (is_lost && !device.is_host() && lease.retire(error.what())) {
      log.warn(fmt::format("{} device {} is lost, and gets no more work ({})",
                           device.backend().name(), device.index(), error.what()));
    }
    throw;
  }
}

}  // namespace onepath::core
