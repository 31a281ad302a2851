// The middle of a pass: gives the steps their memory, queues their kernels, and times them.
#pragma once

#include "job/chain_cache.hpp"
#include "runtime/transfer.hpp"

namespace onepath::core {

// It must last until the stream has been synchronized.
class KernelQueue {
 public:
  // The arguments are as for run_pass.
  KernelQueue(Device& device, Stream& stream, Steps computes, std::span<const Share> shares,
              ChainCache* chains);

  void load_code() const;
  // Places what `inputs` lists for each share, in memory that a copy may fill at once.
  std::vector<Placed> allocate_inputs(StorageList (*inputs)(const Share&));
  void queue();
  void note_times();  // once the stream has been synchronized

 private:
  using Wanted = std::vector<std::pair<const Share*, std::shared_ptr<Storage>>>;

  void want_results(Wanted& wanted, std::size_t step) const;
  void want_arenas(Wanted& wanted);
  std::vector<Placed> allocate(const Wanted& wanted, bool is_for_kernels);
  std::span<std::byte> arena_of(std::size_t share) const;

  bool takes_turns() const;
  void queue_step_by_step();
  void queue_chain();
  void bind(std::size_t step);
  void launch(std::size_t step);
  void launch_and_time(std::size_t step);
  void note_device_time(std::size_t step, const Event& start, const Event& end) const;
  void note_time(std::size_t step, double start_ms, double ms) const;

  Device& device_;
  Stream& stream_;
  const Steps computes_;
  const std::span<const Share> shares_;
  ChainCache* const chains_;
  const JobContext& leader_;

  StorageList arenas_;                           // for each share; null if it has no scratch memory
  std::vector<std::pair<Event, Event>> events_;  // around each step, or around the whole replay
  std::shared_ptr<Chain> chain_;
};

}  // namespace onepath::core
