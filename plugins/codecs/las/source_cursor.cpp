#include "las/source_cursor.hpp"

#include <algorithm>

#include "las/error.hpp"

namespace onepath::las {

void SourceCursor::enter(std::uint64_t row) {
  if (row >= source_.count()) fail("a point is said to be row {} of a file with fewer", row);
  const auto chunk = std::ranges::upper_bound(source_.chunks, row, {}, &StoredChunk::first_row) - 1;
  if (source_.layered) decoded_ = source_.decode(chunk - source_.chunks.begin(), layers_);
  chunk_ = source_.layered ? decoded_.data() : chunk->bytes.data();
  first_row_ = chunk->first_row;
  count_ = chunk->summary.count;
}

const std::byte* SourceCursor::records(RowRun rows) {
  const std::size_t length = source_.envelope.record_length;
  const bool are_adjacent = rows.list == nullptr && origins_ == nullptr;
  gathered_.resize(rows.count * length);
  for (std::size_t i = 0; i < rows.count; ++i) {
    const std::uint64_t row = origins_ != nullptr ? origins_[rows[i]] : rows[i];
    if (row - first_row_ >= count_) enter(row);
    const std::byte* record = chunk_ + (row - first_row_) * length;
    if (i == 0 && are_adjacent && row + rows.count <= first_row_ + count_) return record;
    std::copy_n(record, length, &gathered_[i * length]);
  }
  return gathered_.data();
}

}  // namespace onepath::las
