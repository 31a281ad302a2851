// Divides the rows of an output into chunks, and makes any one of them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "las/copc.hpp"
#include "las/pass_through.hpp"

namespace onepath::las {

class ChunkMaker {
 public:
  // All must outlive this.
  ChunkMaker(const Envelope& output, Storage storage, const Cloud& cloud,
             const RecordAssembler& assembler, const ParallelFor& parallel_for);
  ChunkMaker(const ChunkMaker&) = delete;
  ChunkMaker& operator=(const ChunkMaker&) = delete;

  std::span<const RowRun> chunks() const { return chunks_; }
  std::uint32_t chunk_size() const { return chunk_size_; }  // or variable_chunks
  LayerCounts layers() const { return unpacked_.layers; }   // what the preparation took

  // Of COPC.
  const std::optional<Octree>& octree() const { return octree_; }
  TimeSpan gps_times() const { return gps_times_; }

  MadeChunk make(std::size_t chunk) const;  // on any thread

 private:
  bool follow_source(RowRun rows);
  void cut_evenly(RowRun rows);
  void cut_into_nodes(RowRun rows, const ParallelFor& parallel_for);
  MadeChunk assemble(RowRun rows) const;

  const Envelope& output_;
  const Cloud& cloud_;
  const RecordAssembler& assembler_;
  const StoredPoints* source_;  // layered only if the chunks follow its own
  StoredPoints unpacked_;
  std::optional<PassThrough> pass_through_;
  std::optional<Octree> octree_;
  TimeSpan gps_times_;
  std::vector<RowRun> chunks_;
  std::map<std::size_t, std::size_t> whole_;  // the chunks that are one of the source's, and which
  std::uint32_t chunk_size_ = 0;
};

}  // namespace onepath::las
