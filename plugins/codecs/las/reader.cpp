// Opens a file, checks it, and spreads its points over the caller's threads.
#include "las/reader.hpp"

#include <algorithm>
#include <vector>

#include "las/chunk_codec.hpp"
#include "las/chunk_table.hpp"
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
    chunks = envelope.compressed ? read_chunk_table(file, envelope, sections.points, end)
                                 : stored_chunks(envelope, sections.points, end);
  }

  // Calls fill(offset within the chunk's records, block), then `done`, for each block of a chunk.
  template <class Fill>
  void fill_blocks(const Chunk& chunk, std::byte* records, const BlockDone& done, Fill fill) const {
    const std::uint64_t length = envelope.record_length;
    const std::uint64_t step = block_bytes / length;
    for (std::uint64_t row = 0; row < chunk.rows; row += step) {
      const std::uint64_t rows = std::min(step, chunk.rows - row);
      fill(row * length, std::span(records + (chunk.first_row + row) * length, rows * length));
      if (done) done(chunk.first_row + row, rows);
    }
  }

  void read_stored(const Chunk& chunk, std::byte* records, const BlockDone& done) const {
    fill_blocks(chunk, records, done, [&](std::uint64_t offset, std::span<std::byte> block) {
      file.read_into(chunk.offset + offset, block);
    });
  }

  // Returns the chunk as it is in the file.
  Bytes read_compressed(const Chunk& chunk, std::byte* records, const BlockDone& done) const {
    Bytes bytes = file.read(chunk.offset, chunk.size);
    ChunkDecoder decoder(envelope, bytes);
    fill_blocks(chunk, records, done,
                [&](std::uint64_t, std::span<std::byte> block) { decoder.decode(block); });
    decoder.finish();
    return bytes;
  }

  bool has_usual_layered_chunks() const {
    return envelope.compressed && PointFormat::of(envelope.point_format).extended &&
           std::all_of(chunks.begin(), chunks.end(), [this](const Chunk& chunk) {
             return chunk.rows == std::min<std::uint64_t>(usual_chunk_rows,
                                                          envelope.point_count - chunk.first_row);
           });
  }

  InputFile file;
  Sections sections;
  Envelope envelope;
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

CodedFields Reader::read(std::byte* records, const ParallelFor& parallel_for,
                         const BlockDone& done) const {
  const State& state = *state_;
  CodedFields coded(state.has_usual_layered_chunks() ? state.chunks.size() : 0);
  parallel_for(state.chunks.size(), [&](std::size_t index) {
    if (state.envelope.compressed) {
      const Bytes chunk = state.read_compressed(state.chunks[index], records, done);
      if (!coded.empty()) coded[index] = without_extra_layers(state.envelope, chunk);
    } else {
      state.read_stored(state.chunks[index], records, done);
    }
  });
  return coded;
}

}  // namespace onepath::las
