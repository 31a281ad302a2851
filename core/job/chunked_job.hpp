// A job that is cut into chunks of a table's rows.
#pragma once

#include "job/chunk_rows.hpp"
#include "job/cut_job.hpp"

namespace onepath::core {

class ChunkedJob : public CutJob {
 public:
  ChunkedJob(JobPlan& whole, Fleet& fleet, std::size_t room);

 protected:
  std::size_t cut(Steps computes, Steps writers, std::size_t bytes) override;
  JobPlan fill(std::size_t piece, Steps computes) override;
  void join(std::size_t piece, const JobPlan& plan, std::span<const Result> results) override;

 private:
  const Table table_;
  Cutter cutter_;
  std::vector<Chunk> chunks_;
  std::vector<std::unique_ptr<ChunkRows>> rows_;  // of the chunks in flight
};

}  // namespace onepath::core
