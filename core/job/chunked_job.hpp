// Computes a job in chunks, on whichever devices are free.
#pragma once

#include "errors.hpp"
#include "job/cutter.hpp"

namespace onepath::core {

// No chunk of the job is small enough, so cutting finer would not help.
class TooLarge : public Error {
 public:
  explicit TooLarge(const std::string& message) : Error(message, ONEPATH_OUT_OF_MEMORY) {}
};

class ChunkedJob {
 public:
  // `room` is what the job may take of each device.
  ChunkedJob(JobPlan& whole, Fleet& fleet, std::size_t room);

  // Leaves on the host what the pass's writers read.
  void compute(const Pass& pass);

 private:
  // The `write`th buffer that a step adds.
  struct Result {
    std::size_t step;
    std::size_t write;
  };

  std::vector<Chunk> cut(Steps computes);
  std::vector<Result> allocate_results(Steps computes, Steps writers) const;
  void run_chunk(const Chunk& chunk, std::size_t number, Steps computes,
                 std::span<const Result> results) const;
  void note_cutting(double since_ms) const;

  const double made_ms_ = steady_ms();
  JobPlan& whole_;
  Fleet& fleet_;
  const std::size_t room_;
  const JobContext context_;
  const Table table_;
  Cutter cutter_;
};

}  // namespace onepath::core
