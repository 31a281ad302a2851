// Finds the chunks of a job that does not fit its device.
#pragma once

#include "job/demand.hpp"
#include "job/ranges.hpp"

namespace onepath::core {

// The input that all compute steps work along.
struct Table {
  // Throws an Error that says why the job cannot be cut.
  static Table of(const JobPlan& plan);

  bool is_cut(const Buffer& buffer) const;

  // A plan of `computes` for that many of the table's rows.
  JobPlan plan_for(const JobContext& context, const JobPlan& whole, Steps computes,
                   std::uint64_t chunk_rows) const;
  // The most rows for which those steps take no more than `bytes`.
  std::uint64_t rows_within(const JobPlan& whole, Steps computes, std::size_t bytes) const;

  Source source;
  std::uint64_t rows;
};

// Both count places in the cutter's order.
struct Chunk {
  onepath_range core;  // whose results it gives
  Ranges places;       // those, and all that their results depend on
};

// It asks the operators, on the host, what a stretch of rows reaches. So a chunk is known to be
// complete before it is uploaded, however far a neighbour lies.
class Cutter {
 public:
  Cutter(const JobPlan& whole, const Table& table);

  std::uint64_t row_at(std::uint64_t place) const {
    return order_ == nullptr ? place : order_[place];
  }

  // Chunks of at most `chunk_rows`, whose cores cover the table. None if some reach is too wide.
  std::vector<Chunk> cut(Steps computes, std::uint64_t chunk_rows);

 private:
  Call& call_for(std::size_t step);
  Ranges reach_of(Steps computes, onepath_range core);

  const JobPlan& whole_;
  const std::uint64_t rows_;
  const JobContext context_;
  Lease lease_;
  Workspace workspace_;
  std::map<std::size_t, Call> calls_;
  Memory order_memory_;
  std::uint64_t* order_ = nullptr;  // null if no step has an index
};

}  // namespace onepath::core
