// Opens a file, checks it, and spreads its points over the caller's threads.
#include "las/reader.hpp"

#include <algorithm>
#include <vector>

#include "las/chunk_codec.hpp"
#include "las/chunk_table.hpp"
#include "las/coding/pointwise.hpp"
#include "las/error.hpp"
#include "las/file.hpp"
#include "las/header.hpp"
#include "las/point_format.hpp"
#include "las/vlr_list.hpp"

namespace onepath::las {
namespace {

constexpr std::uint64_t block_bytes = 256U << 10;  // fits a core's second-level cache
constexpr std::uint64_t stored_chunk_bytes = 4U << 20;

// Cuts uncompressed points into chunks too, so that both kinds of file are read alike.
std::vector<Chunk> stored_chunks(const Envelope& envelope, std::uint64_t start, std::uint64_t end) {
  const std::uint64_t length = envelope.record_length;
  const std::uint64_t room = (end - start) / length;
  if (envelope.point_count > room) {
    fail("truncated: the header promises {} points, but the file holds {}", envelope.point_count,
         room);
  }
  if (envelope.point_count == 0 && room > 0) {
    fail("the header counts 0 points, but {} follow, as when writing is interrupted", room);
  }
  std::vector<Chunk> chunks;
  for (std::uint64_t row = 0; row < envelope.point_count; row += chunks.back().rows) {
    const std::uint64_t rows = std::min(stored_chunk_bytes / length, envelope.point_count - row);
    chunks.push_back({start + row * length, rows * length, row, rows});
  }
  return chunks;
}

}  // namespace

struct Reader::State {
  explicit State(const std::filesystem::path& path) : file(path) {
    sections = read_header(file, envelope);
    read_vlrs(file, sections, envelope);
    const std::uint64_t end = read_evlrs(file, sections, Payloads::small, envelope);
    envelope.copc = std::any_of(envelope.vlrs.begin(), envelope.vlrs.end(),
                                [](const Vlr& vlr) { return vlr.is("copc", 1); });
    if (envelope.compressed) compression = read_laz_record(envelope);
    chunks = envelope.compressed
                 ? read_chunk_table(file, envelope, compression, sections.points, end)
                 : stored_chunks(envelope, sections.points, end);
  }

  const PointFormat& format() const { return PointFormat::of(envelope.point_format); }
  bool is_layered() const { return envelope.compressed && format().extended; }

  static void* place_of(const Target& target, std::uint64_t row) {
    return static_cast<std::byte*>(target.data) + row * target.field.size();
  }

  StoredChunk read_records(const Chunk& chunk, std::span<const Target> targets,
                           bool is_kept) const {
    const std::size_t length = envelope.record_length;
    StoredChunk stored{chunk.first_row, {}, Bytes(chunk.rows * length)};
    if (envelope.compressed)
      decode_pointwise(envelope, compression, file.read(chunk.offset, chunk.size), stored.bytes);
    const std::uint64_t step = block_bytes / length;
    for (std::uint64_t row = 0; row < chunk.rows; row += step) {
      const std::uint64_t rows = std::min(step, chunk.rows - row);
      const std::span block(&stored.bytes[row * length], rows * length);
      if (!envelope.compressed) file.read_into(chunk.offset + row * length, block);
      if (is_kept) stored.summary.add(block, length, format());
      for (const Target& target : targets)
        extract(target.field, block.data(), length, rows, place_of(target, chunk.first_row + row));
    }
    return stored;
  }

  StoredChunk read_layers(const Chunk& chunk, std::span<const Target> targets, bool is_kept,
                          LayerCounts& counts) const {
    StoredChunk stored{chunk.first_row, {}, file.read(chunk.offset, chunk.size)};
    ChunkDecoder decoder(envelope, compression.version, stored.bytes);
    if (decoder.chunk().rows != chunk.rows) fail("the file changed while it was being read");
    for (const Target& target : targets)
      decoder.decode_field(target.field, place_of(target, chunk.first_row));
    if (is_kept) {
      decoder.decode_standard(Layer::z);
      const Strided records = decoder.records();
      stored.summary.add({records.data, records.at(records.rows)}, records.stride, format());
      stored.contexts.assign(decoder.contexts().begin(), decoder.contexts().end());
    }
    counts.decoded = decoder.layers_decoded();
    return stored;
  }

  // Without `keeps`, the chunks of the result are empty.
  StoredPoints read(std::span<const Target> targets, bool keeps,
                    const ParallelFor& parallel_for) const {
    StoredPoints points{envelope, is_layered(), compression.version,
                        std::vector<StoredChunk>(chunks.size())};
    std::vector<LayerCounts> counts(chunks.size());
    parallel_for(chunks.size(), [&](std::size_t i) {
      StoredChunk stored = is_layered() ? read_layers(chunks[i], targets, keeps, counts[i])
                                        : read_records(chunks[i], targets, keeps);
      if (keeps) points.chunks[i] = std::move(stored);
    });
    for (const LayerCounts& each : counts) points.layers += each;
    return points;
  }

  InputFile file;
  Sections sections;
  Envelope envelope;
  Compression compression;
  std::vector<Chunk> chunks;
};

bool looks_like_las(std::span<const std::byte> head) {
  return as_text(head).starts_with(signature);
}

Reader::Reader(const std::filesystem::path& path) : state_(std::make_unique<State>(path)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const Envelope& Reader::envelope() const { return state_->envelope; }

Envelope Reader::load_envelope() const {
  Envelope whole = state_->envelope;
  read_evlrs(state_->file, state_->sections, Payloads::all, whole);
  return whole;
}

std::uint64_t Reader::stored_bytes() const {
  const Envelope& file = state_->envelope;
  if (!state_->is_layered()) return file.point_count * file.record_length;
  std::uint64_t bytes = file.point_count * sizeof(Context);
  for (const Chunk& chunk : state_->chunks) bytes += chunk.size;
  return bytes;
}

LayerCounts Reader::decode(std::span<const Target> targets, const ParallelFor& parallel_for) const {
  return state_->read(targets, false, parallel_for).layers;
}

StoredPoints Reader::load(std::span<const Target> targets, const ParallelFor& parallel_for) const {
  return state_->read(targets, true, parallel_for);
}

}  // namespace onepath::las
