#include "job/pass.hpp"

#include <fmt/core.h>

#include "errors.hpp"
#include "runtime/transfer.hpp"

namespace onepath::core {
namespace {

class PassRun {
 public:
  PassRun(Lease& lease, Steps computes, std::span<const Share> shares)
      : computes_(computes),
        shares_(shares),
        leader_(shares[0].plan.context()),
        device_(lease.device()),
        stream_(lease.stream()) {}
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
      for (const Share& share : shares_) fetch_shared(share);
      upload();
    }
    compute();
    const std::vector<StorageList> downloads = list_downloads();
    if (!device_.is_host()) download(downloads);
    stream_.synchronize();
    note_steps();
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

  // `list(share)` says what each share needs. Only kernels can wait for a block that is in use.
  template <class List>
  std::vector<Placed> allocate(List list, bool is_for_kernels = true) {
    std::vector<std::pair<Workspace*, std::shared_ptr<Storage>>> wanted;
    std::vector<std::size_t> sizes;
    for (const Share& share : shares_) {
      for (const auto& storage : list(share)) {
        wanted.emplace_back(&share.workspace, storage);
        sizes.push_back(storage->bytes);
      }
    }
    std::vector<Placed> placed;
    const Stream* waiting = is_for_kernels && !device_.is_host() ? &stream_ : nullptr;
    for (const Memory& memory : device_.allocate_together(sizes, waiting, shares_.size() > 1)) {
      const auto& [workspace, storage] = wanted[placed.size()];
      workspace->place(*storage, memory);
      placed.push_back({storage, memory});
    }
    return placed;
  }

  void upload() { queue(upload_, Direction::upload, allocate(own_uploads, false)); }

  void compute() {
    if (computes_.empty()) return;
    std::optional<Device::Turn> turn;
    if (!device_.is_host()) turn.emplace(device_, stream_);

    arenas_ = allocate([this](const Share& share) {
      const std::size_t bytes = scratch_bytes(share.plan, computes_);
      return bytes == 0 ? StorageList() : StorageList{std::make_shared<Storage>(bytes)};
    });
    for (const std::size_t step : computes_) launch(step);
    if (!turn) return;

    // The next stream's kernels come after these anyway, so they can have the same scratch memory.
    const Event end = stream_.record();
    for (Placed& arena : arenas_) {
      for (const Share& share : shares_) share.workspace.release(*arena.storage);
      Pool::give_back_after(std::move(arena.on_device), stream_, end);
    }
    turn->end();
  }

  std::span<std::byte> arena_of(const Share& share) const {
    for (const Placed& arena : arenas_) {
      if (device_.is_host() || share.workspace.memory_of(*arena.storage)) {
        return {static_cast<std::byte*>(arena.on_device.get()), arena.storage->bytes};
      }
    }
    return {};
  }

  // Each step is planned anew, since the one before may have settled a size.
  void launch(std::size_t step) {
    std::vector<Call*> calls;
    for (const Share& share : shares_) calls.push_back(&share.plan.plan_again(step));
    allocate([step](const Share& share) { return share.plan[step].writes; });
    for (const Share& share : shares_) {
      share.plan.call(step).bind(share.workspace, stream_, arena_of(share));
    }
    const Event start = stream_.record();
    if (leader_.runtime.settings().optimizations.shared_launches && calls[0]->can_run_many()) {
      Call::launch(calls);
    } else {
      for (Call* const& call : calls) Call::launch({&call, 1});
    }
    kernels_.emplace_back(start, stream_.record());
    if (calls[0]->step().op->dynamic_outputs) stream_.synchronize();
  }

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

  // Jobs that went together are each given an equal part of a step's time.
  void note_steps() const {
    for (std::size_t i = 0; i < computes_.size(); ++i) {
      const std::size_t step = computes_[i];
      const auto& [start, end] = kernels_[i];
      double ms = end.ms_since(start);
      if (device_.is_host()) {
        ms = shares_[0].plan.call(step).ms_on_crew().value_or(ms);
      } else {
        const double start_ms = device_.time_of(start);
        leader_.log.timeline().add({Span::Kind::work, Phase::compute,
                                    leader_.pipeline.steps[step].op->name, leader_.log.number(),
                                    start_ms, start_ms + ms, &stream_});
      }
      for (const Share& share : shares_) {
        const double part = ms / static_cast<double>(shares_.size());
        log_of(share).edit([&](JobRecord& record) { record.steps[step].ms += part; });
        share.plan.call(step).progress_to_end();
      }
    }
  }

  // And of a transfer's time, the part of their bytes.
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
  const Steps computes_;
  const std::span<const Share> shares_;
  const JobContext& leader_;
  Device& device_;
  Stream& stream_;
  std::optional<Transfer> upload_;
  std::optional<Transfer> download_;
  std::vector<Placed> arenas_;
  std::vector<std::pair<Event, Event>> kernels_;
};

}  // namespace

Share Share::of_job(JobPlan& plan, Workspace& workspace, const Pass& pass) {
  const auto downloads = [&plan, &workspace, &pass] {
    StorageList missing;
    for (const std::size_t writer : pass.writers) {
      for (const auto& storage : plan.plan_again(writer).planned()->reads) {
        if (!storage->host && !contains(missing, storage) && workspace.memory_of(*storage))
          missing.push_back(storage);
      }
    }
    return missing;
  };
  const bool is_first = &pass == plan.pipeline().passes.data();
  return {plan, workspace, is_first ? all_uploads(plan) : StorageList(), downloads};
}

void run_pass(Lease& lease, Steps computes, std::span<const Share> shares) {
  const JobLog& log = shares[0].plan.context().log;
  log.stop_if_cancelled();
  try {
    PassRun(lease, computes, shares).run();
  } catch (const Error& error) {
    const Device& device = lease.device();
    if (error.status() == ONEPATH_DEVICE_FAULT && !device.is_host() && lease.retire(error.what())) {
      log.warn(fmt::format("{} device {} is lost, and gets no more work ({})",
                           device.backend().name(), device.index(), error.what()));
    }
    throw;
  }
}

}  // namespace onepath::core
