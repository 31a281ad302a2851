#include "job/kernel_queue.hpp"

#include <algorithm>
#include <numeric>

#include "errors.hpp"
#include "profile/named_range.hpp"

namespace onepath::core {

KernelQueue::KernelQueue(Device& device, Stream& stream, Steps computes,
                         std::span<const Share> shares, ChainCache* chains)
    : device_(device),
      stream_(stream),
      computes_(computes),
      shares_(shares),
      chains_(chains),
      leader_(shares[0].plan.context()) {}

void KernelQueue::load_code() const {
  for (const std::size_t step : computes_) {
    const CodeLoader load =
        leader_.pipeline.steps[step].op->code_loader(device_.backend().flavour());
    if (load != nullptr) device_.load_code(load, stream_);
  }
}

void KernelQueue::want_results(Wanted& wanted, std::size_t step) const {
  for (const Share& share : shares_) {
    for (const auto& storage : share.plan[step].writes) wanted.emplace_back(&share, storage);
  }
}

void KernelQueue::want_arenas(Wanted& wanted) {
  for (const Share& share : shares_) {
    const std::size_t bytes = scratch_bytes(share.plan, computes_);
    arenas_.push_back(bytes == 0 ? nullptr : std::make_shared<Storage>(bytes));
    if (bytes > 0) wanted.emplace_back(&share, arenas_.back());
  }
}

// Only kernels can wait for a block that is still in use.
std::vector<Placed> KernelQueue::allocate(const Wanted& wanted, bool is_for_kernels) {
  std::vector<std::size_t> sizes;
  sizes.reserve(wanted.size());
  for (const auto& entry : wanted) sizes.push_back(entry.second->bytes);
  std::vector<Placed> placed;
  const Stream* waiting = is_for_kernels && !device_.is_host() ? &stream_ : nullptr;
  for (const Memory& memory : device_.allocate_together(sizes, waiting, shares_.size() > 1)) {
    const auto& [share, storage] = wanted[placed.size()];
    share->workspace.place(*storage, memory);
    placed.push_back({storage, memory});
  }
  return placed;
}

// A chain has all of its buffers in one block, so that their addresses come back together.
std::vector<Placed> KernelQueue::allocate_inputs(StorageList (*inputs)(const Share&)) {
  Wanted wanted;
  for (const Share& share : shares_) {
    for (const auto& storage : inputs(share)) wanted.emplace_back(&share, storage);
  }
  const std::size_t count = wanted.size();
  if (chains_ != nullptr) {
    for (const std::size_t step : computes_) want_results(wanted, step);
    want_arenas(wanted);
  }
  std::vector<Placed> placed = allocate(wanted, false);
  placed.resize(count);
  return placed;
}

std::span<std::byte> KernelQueue::arena_of(std::size_t share) const {
  if (!arenas_[share]) return {};
  return {static_cast<std::byte*>(shares_[share].workspace.memory_of(*arenas_[share]).get()),
          arenas_[share]->bytes};
}

// A codec's library waits on the host and has engines of its own, so a turn would idle the device.
bool KernelQueue::takes_turns() const {
  return !device_.is_host() && std::none_of(computes_.begin(), computes_.end(), [&](auto step) {
    const std::optional<std::size_t>& partner = leader_.pipeline.steps[step].partner;
    return partner && leader_.pipeline.steps[*partner].op->has_file();
  });
}

void KernelQueue::queue() {
  if (computes_.empty()) return;
  std::optional<Device::Turn> turn;
  if (takes_turns()) turn.emplace(device_, stream_);
  chains_ == nullptr ? queue_step_by_step() : queue_chain();
  if (turn) turn->end();
}

// A step may need a new plan, since the one before may have settled a size.
void KernelQueue::queue_step_by_step() {
  Wanted wanted;
  want_arenas(wanted);
  std::vector<Placed> arenas = allocate(wanted, true);
  for (const std::size_t step : computes_) {
    for (const Share& share : shares_) share.plan.refresh(step);
    wanted.clear();
    want_results(wanted, step);
    allocate(wanted, true);
    launch_and_time(step);
    if (leader_.pipeline.steps[step].op->dynamic_outputs) stream_.synchronize();
  }
  if (device_.is_host()) return;

  // The next stream's kernels come after these anyway, so they can have the same scratch memory.
  for (Placed& arena : arenas) {
    for (const Share& share : shares_) share.workspace.release(*arena.storage);
    Pool::give_back_after(std::move(arena.on_device), stream_, events_.back().second);
  }
}

void KernelQueue::queue_chain() {
  std::vector<const void*> arenas(shares_.size());
  for (std::size_t i = 0; i < arenas.size(); ++i) arenas[i] = arena_of(i).data();
  chain_ = chains_->find(shares_, arenas);
  if (chain_->runs == Chain::runs_before_capture) {
    // A graph is only a matter of speed. A real fault comes up again below.
    guarded([this] {
      chain_->graph = stream_.capture([this] {
        for (const std::size_t step : computes_) bind(step);
        for (const std::size_t step : computes_) launch(step);
      });
    });
  }
  if (!chain_->graph) {
    for (const std::size_t step : computes_) launch_and_time(step);
    return;
  }
  const NamedRange range(leader_.runtime.registry(), "graph");
  const Event start = stream_.record();
  stream_.replay(chain_->graph);
  events_.emplace_back(start, stream_.record());
}

void KernelQueue::bind(std::size_t step) {
  for (std::size_t i = 0; i < shares_.size(); ++i) {
    shares_[i].plan.call(step).bind(shares_[i].workspace, stream_, arena_of(i));
  }
}

void KernelQueue::launch(std::size_t step) {
  std::vector<Call*> calls;
  for (const Share& share : shares_) calls.push_back(&share.plan.call(step));
  if (leader_.runtime.settings().optimizations.shared_launches && calls[0]->can_run_many()) {
    Call::launch(calls);
  } else {
    for (Call* const& call : calls) Call::launch({&call, 1});
  }
}

void KernelQueue::launch_and_time(std::size_t step) {
  bind(step);
  const Event start = stream_.record();
  launch(step);
  events_.emplace_back(start, stream_.record());
}

// Jobs that went together are each given an equal part of a step's time.
void KernelQueue::note_time(std::size_t step, double start_ms, double ms) const {
  if (!device_.is_host()) {
    leader_.log.timeline().add({Span::Kind::work, Phase::compute,
                                leader_.pipeline.steps[step].op->name, leader_.log.number(),
                                start_ms, start_ms + ms, &stream_});
  }
  for (const Share& share : shares_) {
    share.plan.context().log.edit([&](JobRecord& record) {
      record.steps[step].ms += ms / static_cast<double>(shares_.size());
      record.was_replayed = chain_ && chain_->graph;
    });
    share.plan.call(step).progress_to_end();
  }
}

// After a read-back, the device idles until the host's thread has a processor again.
void KernelQueue::note_device_time(std::size_t step, const Event& start, const Event& end) const {
  const Event* since = &start;
  for (const Share& share : shares_) {
    for (const auto& [paused, resumed] : share.plan.call(step).pauses()) {
      note_time(step, device_.time_of(*since), std::max(0.0, paused.ms_since(*since)));
      since = &resumed;
    }
  }
  note_time(step, device_.time_of(*since), end.ms_since(*since));
}

void KernelQueue::note_times() {
  std::vector<double> times;
  times.reserve(events_.size());
  for (const auto& [start, end] : events_) times.push_back(end.ms_since(start));
  if (chain_) ++chain_->runs;
  if (chain_ && chain_->graph) {
    const std::vector<double>& earlier = chain_->step_ms;
    const double total = std::accumulate(earlier.begin(), earlier.end(), 1e-9);
    double start_ms = device_.time_of(events_[0].first);
    for (std::size_t i = 0; i < computes_.size(); ++i) {
      note_time(computes_[i], start_ms, times[0] * earlier[i] / total);
      start_ms += times[0] * earlier[i] / total;
    }
    return;
  }
  for (std::size_t i = 0; i < computes_.size(); ++i) {
    if (device_.is_host()) {
      note_time(computes_[i], 0,
                shares_[0].plan.call(computes_[i]).ms_on_crew().value_or(times[i]));
    } else {
      note_device_time(computes_[i], events_[i].first, events_[i].second);
    }
  }
  if (chain_) chain_->step_ms = std::move(times);
}

}  // namespace onepath::core
