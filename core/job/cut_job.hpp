// Computes a job that does not fit its device in pieces, on whichever devices are free.
#pragma once

#include "errors.hpp"
#include "job/demand.hpp"

namespace onepath::core {

// No piece of the job is small enough, so cutting finer would not help.
class TooLarge : public Error {
 public:
  explicit TooLarge(const std::string& message) : Error(message, ONEPATH_OUT_OF_MEMORY) {}
};

// Nothing stays on a device between the passes of a job in pieces, so each has all that it needs.
std::vector<std::size_t> computes_of_pieces(const Pipeline& pipeline, const Pass& pass);

// The pieces are chunks of a table's rows (ChunkedJob), or tiles of grids (TiledJob).
class CutJob {
 public:
  // Throws an Error that says why the job cannot be cut. `room` is what it may take of a device.
  static void require(const JobPlan& plan, std::optional<std::size_t> room = std::nullopt);
  static std::unique_ptr<CutJob> of(JobPlan& whole, Fleet& fleet, std::size_t room);

  // The parts of a pass that are cut one after another. Each has all the steps that it needs.
  static std::vector<Pass> rounds_of(const JobPlan& plan, const Pass& pass, std::size_t room);

  CutJob(const CutJob&) = delete;
  CutJob& operator=(const CutJob&) = delete;
  virtual ~CutJob() = default;

  // Leaves on the host what the pass's writers read.
  void compute(const Pass& pass);

 protected:
  // The `write`th buffer that a step adds.
  struct Result {
    std::size_t step;
    std::size_t write;
  };

  CutJob(JobPlan& whole, Fleet& fleet, std::size_t room);

  // Gives the number of pieces that each take at most `bytes`, or 0 if there are none such.
  virtual std::size_t cut(Steps computes, Steps writers, std::size_t bytes) = 0;
  // A piece's plan, with its inputs on the host. These two are called from several threads.
  virtual JobPlan fill(std::size_t piece, Steps computes) = 0;
  virtual void join(std::size_t piece, const JobPlan& plan, std::span<const Result> results) = 0;

  void note_cutting(double since_ms) const;

  JobPlan& whole_;
  const JobContext context_;

 private:
  void compute(Steps computes, Steps writers, bool has_own_steps);
  std::size_t cut_to_fit(Steps computes, Steps writers);
  std::vector<Result> allocate_results(Steps computes, Steps writers) const;
  void run_piece(std::size_t piece, Steps computes, std::span<const Result> results);

  Fleet& fleet_;
  const std::size_t room_;
};

}  // namespace onepath::core
