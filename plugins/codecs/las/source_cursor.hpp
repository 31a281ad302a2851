// Looks up the source's records for the rows of a cloud.
#pragma once

#include "las/row_run.hpp"
#include "las/stored_points.hpp"

namespace onepath::las {

// It decodes a layered chunk whenever it enters it, so there the rows should rise.
class SourceCursor {
 public:
  // `origins` has the source's row for each of the cloud's, or is null if they are the same.
  SourceCursor(const StoredPoints& source, const std::uint32_t* origins)
      : source_(source), origins_(origins) {}

  // Side by side, until the next call.
  const std::byte* records(RowRun rows);

  LayerCounts layers() const { return layers_; }

 private:
  void enter(std::uint64_t row);

  const StoredPoints& source_;
  const std::uint32_t* origins_;
  const std::byte* chunk_ = nullptr;
  std::uint64_t first_row_ = 0;  // of that chunk
  std::uint64_t count_ = 0;
  Bytes decoded_;
  Bytes gathered_;
  LayerCounts layers_;
};

}  // namespace onepath::las
