// Moves a chunk's rows out of a table, and its results back in.
#pragma once

#include "job/cutter.hpp"

namespace onepath::core {

class ChunkRows {
 public:
  ChunkRows(const JobContext& context, const Cutter& cutter, const Chunk& chunk,
            std::uint64_t table_rows);

  std::uint64_t count() const { return rows_.size(); }

  // Fills `piece`, which is dense, with the chunk's rows of `whole`, in the table's order.
  void gather(const Buffer& whole, void* piece) const;
  // Copies the core's rows of `piece` to their places in `whole`. Both are dense.
  void scatter(const void* piece, void* whole, std::size_t row_bytes) const;

 private:
  template <class Body>
  void for_each(std::size_t count, Body body) const;

  const JobContext& context_;
  std::vector<std::uint64_t> rows_;  // ascending
  std::vector<std::uint64_t> core_;  // places in `rows_`
};

}  // namespace onepath::core
