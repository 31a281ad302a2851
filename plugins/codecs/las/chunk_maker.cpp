#include "las/chunk_maker.hpp"

#include <algorithm>
#include <cmath>

#include "las/coding/pointwise.hpp"
#include "las/error.hpp"
#include "las/laz_record.hpp"

namespace onepath::las {
namespace {

constexpr std::size_t batch_bytes = 16U << 10;  // stays in the first-level cache across columns
constexpr std::uint32_t usual_chunk_rows = 50'000;
constexpr std::uint32_t plain_chunk_bytes = 1U << 20;
constexpr std::uint32_t max_chunk_bytes = 256U << 20;  // far inside the table's 32-bit sizes

}  // namespace

ChunkMaker::ChunkMaker(const Envelope& output, Storage storage, const Cloud& cloud,
                       const RecordAssembler& assembler, const ParallelFor& parallel_for)
    : output_(output), cloud_(cloud), assembler_(assembler), source_(cloud.source) {
  const RowRun rows = cloud.rows ? RowRun{cloud.rows->data(), 0, cloud.rows->size()}
                                 : RowRun{nullptr, 0, cloud.count};
  if (source_ != nullptr && source_->layered && rows.count > 0) {
    if (storage != Storage::copc && has_rows_of_source(rows)) {
      follow_source(rows);
      return;
    }
    unpacked_ = source_->unpacked(parallel_for);
    source_ = &unpacked_;
  }
  cut_evenly(rows);
  if (storage == Storage::copc) cut_into_nodes(rows, parallel_for);
}

bool ChunkMaker::has_rows_of_source(RowRun rows) const {
  const auto is_too_large = [&](const StoredChunk& chunk) {
    return chunk.summary.count * output_.record_length > max_chunk_bytes;
  };
  if (rows.count != source_->count() || std::ranges::any_of(source_->chunks, is_too_large))
    return false;
  const std::uint32_t* origins = cloud_.source_rows;
  if (rows.list == nullptr && origins == nullptr) return true;
  for (std::uint64_t i = 0; i < rows.count; ++i) {
    if ((origins != nullptr ? origins[rows[i]] : rows[i]) != i) return false;
  }
  return true;
}

void ChunkMaker::follow_source(RowRun rows) {
  for (const StoredChunk& chunk : source_->chunks)
    chunks_.push_back(rows.part(chunk.first_row, chunk.summary.count));
  const std::uint64_t size =
      std::max<std::uint64_t>(chunks_[0].count, chunks_.size() == 1 ? usual_chunk_rows : 0);
  const bool is_even = std::ranges::all_of(chunks_, [&](const RowRun& chunk) {
    return chunk.count == std::min(size, rows.count - chunk.first);
  });
  chunk_size_ = is_even ? static_cast<std::uint32_t>(size) : variable_chunks;
  if (PassThrough::suits(*source_, output_, assembler_))
    pass_through_.emplace(*source_, output_, assembler_);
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
    Summary unused;
    Bytes bytes = assemble(chunk, nullptr, unused);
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

const std::byte* ChunkMaker::source_records(RowRun rows, Bytes& scratch) const {
  if (source_ == nullptr) return nullptr;
  const std::size_t length = source_->envelope.record_length;
  const auto holds = [](const StoredChunk& chunk, std::uint64_t row) {
    return row - chunk.first_row < chunk.summary.count;
  };
  auto chunk = source_->chunks.begin();
  scratch.resize(rows.count * length);
  for (std::size_t i = 0; i < rows.count; ++i) {
    const std::uint64_t row = cloud_.source_rows != nullptr ? cloud_.source_rows[rows[i]] : rows[i];
    if (chunk == source_->chunks.end() || !holds(*chunk, row)) {
      if (row >= source_->count()) fail("a point is said to be row {} of a file with fewer", row);
      chunk = std::ranges::upper_bound(source_->chunks, row, {}, &StoredChunk::first_row) - 1;
    }
    const std::byte* record = &chunk->bytes[(row - chunk->first_row) * length];
    const bool are_adjacent = rows.list == nullptr && cloud_.source_rows == nullptr;
    if (i == 0 && are_adjacent && holds(*chunk, row + rows.count - 1)) return record;
    std::copy_n(record, length, &scratch[i * length]);
  }
  return scratch.data();
}

Bytes ChunkMaker::assemble(RowRun rows, const std::byte* source, Summary& summary) const {
  const std::size_t length = output_.record_length;
  const std::uint64_t step = std::max<std::size_t>(1, batch_bytes / length);
  Bytes records(rows.count * length);
  Bytes scratch;
  for (std::uint64_t first = 0; first < rows.count; first += step) {
    const RowRun batch = rows.part(first, std::min(step, rows.count - first));
    const std::span made(&records[first * length], batch.count * length);
    assembler_.assemble(batch,
                        source != nullptr ? source + first * source_->envelope.record_length
                                          : source_records(batch, scratch),
                        Strided::over(made, length));
    summary.add(made, length, PointFormat::of(output_.point_format));
  }
  return records;
}

MadeChunk ChunkMaker::make(std::size_t chunk) const {
  if (pass_through_) return pass_through_->make(chunk, chunks_[chunk]);
  MadeChunk made;
  const bool is_coded = source_ != nullptr && source_->layered;
  const Bytes source = is_coded ? source_->decode(chunk, made.layers) : Bytes();
  made.bytes = assemble(chunks_[chunk], is_coded ? source.data() : nullptr, made.summary);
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
