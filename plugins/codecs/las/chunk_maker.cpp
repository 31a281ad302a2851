#include "las/chunk_maker.hpp"

#include <algorithm>
#include <cmath>

#include "las/coding/pointwise.hpp"
#include "las/error.hpp"
#include "las/laz_record.hpp"
#include "las/source_cursor.hpp"

namespace onepath::las {
namespace {

constexpr std::size_t batch_bytes = 16U << 10;  // stays in the first-level cache across columns
constexpr std::uint32_t usual_chunk_rows = 50'000;
constexpr std::uint32_t plain_chunk_bytes = 1U << 20;
constexpr std::uint32_t max_chunk_bytes = 256U << 20;  // far inside the table's 32-bit sizes

// Or variable_chunks, if they are not.
std::uint32_t size_of_even_chunks(std::span<const RowRun> chunks, std::uint64_t rows) {
  const std::uint64_t least = chunks.size() == 1 ? usual_chunk_rows : 0;
  const std::uint64_t size = std::max(chunks[0].count, least);
  const bool is_even = std::ranges::all_of(chunks, [&](const RowRun& chunk) {
    return chunk.count == std::min(size, rows - chunk.first);
  });
  return is_even ? static_cast<std::uint32_t>(size) : variable_chunks;
}

}  // namespace

ChunkMaker::ChunkMaker(const Envelope& output, Storage storage, const Cloud& cloud,
                       const RecordAssembler& assembler, const ParallelFor& parallel_for)
    : output_(output), cloud_(cloud), assembler_(assembler), source_(cloud.source) {
  const RowRun rows = cloud.rows ? RowRun{cloud.rows->data(), 0, cloud.rows->size()}
                                 : RowRun{nullptr, 0, cloud.count};
  if (source_ != nullptr && source_->layered && rows.count > 0) {
    if (storage != Storage::copc && follow_source(rows)) return;
    unpacked_ = source_->unpacked(parallel_for);
    source_ = &unpacked_;
  }
  cut_evenly(rows);
  if (storage == Storage::copc) cut_into_nodes(rows, parallel_for);
}

// If the rows are in the source's order, chunks end where its own do: each of those is then decoded
// at most once, and one that has lost no point can be copied. The others share a chunk if they fit.
bool ChunkMaker::follow_source(RowRun rows) {
  const auto origin = [&](std::uint64_t i) -> std::uint64_t {
    return cloud_.source_rows != nullptr ? cloud_.source_rows[rows[i]] : rows[i];
  };
  const auto is_too_large = [&](const StoredChunk& chunk) {
    return chunk.summary.count * output_.record_length > max_chunk_bytes;
  };
  if (std::ranges::any_of(source_->chunks, is_too_large)) return false;
  for (std::uint64_t i = 0; i < rows.count; ++i) {
    if (origin(i) >= (i + 1 < rows.count ? origin(i + 1) : source_->count())) return false;
  }

  std::uint64_t first = 0;
  for (std::size_t index = 0; first < rows.count; ++index) {
    const StoredChunk& stored = source_->chunks[index];
    const std::uint64_t end = stored.first_row + stored.summary.count;
    std::uint64_t count = std::min(stored.summary.count, rows.count - first);
    while (count > 0 && origin(first + count - 1) >= end) --count;
    const bool is_whole = count == stored.summary.count;
    if (is_whole) whole_[chunks_.size()] = index;
    if (!is_whole && !chunks_.empty() && !whole_.contains(chunks_.size() - 1) &&
        chunks_.back().count + count <= usual_chunk_rows) {
      chunks_.back().count += count;
    } else if (count > 0) {
      chunks_.push_back(rows.part(first, count));
    }
    first += count;
  }
  chunk_size_ = size_of_even_chunks(chunks_, rows.count);
  if (PassThrough::suits(*source_, output_, assembler_))
    pass_through_.emplace(*source_, output_, assembler_);
  return true;
}

void ChunkMaker::cut_evenly(RowRun rows) {
  chunk_size_ = output_.compressed
                    ? std::min(usual_chunk_rows, max_chunk_bytes / output_.record_length)
                    : plain_chunk_bytes / output_.record_length;
  for (std::uint64_t first = 0; first < rows.count; first += chunk_size_)
    chunks_.push_back(rows.part(first, std::min<std::uint64_t>(chunk_size_, rows.count - first)));
}

// A first pass over the even chunks finds where and when each point is.
void ChunkMaker::cut_into_nodes(RowRun rows, const ParallelFor& parallel_for) {
  if (cloud_.count >= UINT32_MAX) fail("COPC output is limited to 4.29 billion points");
  const std::uint32_t time_offset = layers_of(output_)[Layer::gps_time].offset;
  std::vector<Octree::Point> points(rows.count);
  std::vector<TimeSpan> spans(chunks_.size(), {HUGE_VAL, -HUGE_VAL});
  parallel_for(chunks_.size(), [&](std::size_t index) {
    const RowRun chunk = chunks_[index];
    Bytes bytes = assemble(chunk).bytes;
    const Strided records = Strided::over(bytes, output_.record_length);
    for (std::size_t i = 0; i < chunk.count; ++i) {
      points[chunk.first + i] = {records.get<Summary::Corner>(i),
                                 static_cast<std::uint32_t>(chunk[i])};
      const auto time = records.get<double>(i, time_offset);
      spans[index] = {std::min(spans[index].first, time), std::max(spans[index].last, time)};
    }
  });
  if (!spans.empty()) {
    gps_times_ = {std::ranges::min(spans, {}, &TimeSpan::first).first,
                  std::ranges::max(spans, {}, &TimeSpan::last).last};
    if (gps_times_.first > gps_times_.last) gps_times_ = {};  // all are NaN
  }

  const Octree& tree = octree_.emplace(std::move(points), output_, parallel_for);
  chunk_size_ = variable_chunks;
  chunks_.clear();
  std::uint64_t first = 0;
  for (const Octree::Node& node : tree.nodes) {
    chunks_.push_back({tree.rows.data(), first, node.count});
    first += node.count;
  }
}

MadeChunk ChunkMaker::assemble(RowRun rows) const {
  const std::size_t length = output_.record_length;
  const std::uint64_t step = std::max<std::size_t>(1, batch_bytes / length);
  MadeChunk made{Bytes(rows.count * length)};
  std::optional<SourceCursor> source;
  if (source_ != nullptr) source.emplace(*source_, cloud_.source_rows);
  for (std::uint64_t first = 0; first < rows.count; first += step) {
    const RowRun batch = rows.part(first, std::min(step, rows.count - first));
    const std::span records(&made.bytes[first * length], batch.count * length);
    assembler_.assemble(batch, source ? source->records(batch) : nullptr,
                        Strided::over(records, length));
    made.summary.add(records, length, PointFormat::of(output_.point_format));
  }
  if (source) made.layers = source->layers();
  return made;
}

MadeChunk ChunkMaker::make(std::size_t chunk) const {
  if (pass_through_ && whole_.contains(chunk))
    return pass_through_->make(whole_.at(chunk), chunks_[chunk]);
  MadeChunk made = assemble(chunks_[chunk]);
  if (!output_.compressed) return made;
  if (PointFormat::of(output_.point_format).extended) {
    made.bytes = encode_layered(output_, made.bytes);
    made.layers.encoded = layers_of(output_).size();
  } else {
    made.bytes = encode_pointwise(output_, made.bytes);
  }
  return made;
}

}  // namespace onepath::las
