// Reads the chunk table, and holds it against the header and the chunks themselves.
#include "las/chunk_table.hpp"

#include <algorithm>

#include "las/error.hpp"
#include "las/layers.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::uint32_t table_version = 0;
constexpr std::uint64_t table_head_size = 8;
constexpr std::uint64_t max_entry_size = 16;  // two coded 32-bit integers

// Writers disagree on what an empty cloud's point data looks like, but none makes it this long.
constexpr std::uint64_t max_empty_size = 1024;

// The coder's probabilities stop short of 1, so even copies of one point take about a byte a
// thousand. This keeps a false count from becoming a huge allocation.
constexpr std::uint64_t max_points_a_byte = 2048;

std::uint64_t locate_table(const InputFile& file, std::uint64_t start, std::uint64_t end) {
  const auto pointer_at = [&](std::uint64_t offset) {
    return load<std::uint64_t>(file.read(offset, table_pointer_size).data());
  };
  std::uint64_t table = pointer_at(start);
  // A writer that cannot seek leaves -1, and puts the pointer last.
  if (table == ~std::uint64_t{0}) table = pointer_at(file.size() - table_pointer_size);
  if (table < start + table_pointer_size) {
    fail("the LAZ chunk table is missing, as when writing is interrupted: LASzip may recover it");
  }
  if (table > end - table_head_size) {
    fail("truncated: the LAZ chunk table starts at byte {}, but the points end at {}", table, end);
  }
  return table;
}

std::vector<TableEntry> read_entries(const InputFile& file, std::uint64_t table, std::uint64_t end,
                                     std::uint64_t most, bool variable) {
  std::uint32_t version = 0;
  std::uint32_t count = 0;
  Unpacker(file.read(table, table_head_size))(version, count);
  if (version != table_version) fail("the LAZ chunk table is damaged: its version is {}", version);
  if (count > most) fail("the LAZ chunk table counts {} chunks, more than the file holds", count);
  if (count == 0) return {};

  const std::uint64_t body = table + table_head_size;
  const Bytes bytes =
      file.read(body, std::min(end - body, max_entry_size * count + max_entry_size));
  std::vector<TableEntry> entries(count);
  try {
    decode_entries(bytes, variable, entries);
  } catch (const Error&) {
    fail("truncated or damaged: the LAZ chunk table ends early");
  }
  return entries;
}

void check_density(const Chunk& chunk, const Envelope& envelope) {
  if (chunk.rows > chunk.size * max_points_a_byte || chunk.size < envelope.record_length)
    fail("the file promises {} points in a LAZ chunk of only {} bytes", chunk.rows, chunk.size);
}

// Layered chunks count their own points, whatever the header and the table say.
std::uint64_t own_count(const InputFile& file, const Envelope& envelope, const Chunk& chunk) {
  const std::size_t head_size = layered_head_size(envelope);
  if (chunk.size < head_size) return 0;
  return check_layered_head(envelope, file.read(chunk.offset, head_size), chunk.size);
}

}  // namespace

std::vector<Chunk> read_chunk_table(const InputFile& file, const Envelope& envelope,
                                    const Compression& compression, std::uint64_t start,
                                    std::uint64_t end) {
  const std::uint32_t chunk_size = compression.chunk_size;
  const std::uint64_t promised = envelope.point_count;
  if (promised == 0 && end - start <= max_empty_size) return {};
  if (!compression.chunked) {
    const Chunk whole{start, end - start, 0, promised};
    if (promised == 0) fail("the header counts 0 points, but some follow");
    check_density(whole, envelope);
    return {whole};
  }

  const bool variable = chunk_size == variable_chunks;
  const bool layered = PointFormat::of(envelope.point_format).extended;
  const std::uint64_t table = locate_table(file, start, end);
  std::uint64_t offset = start + table_pointer_size;
  // A chunk starts with a whole record, but some writers end with one that is empty.
  const std::uint64_t most_chunks = (table - offset) / envelope.record_length + 1;

  std::vector<Chunk> chunks;
  std::uint64_t held = 0;
  for (const TableEntry entry : read_entries(file, table, end, most_chunks, variable)) {
    Chunk chunk{.offset = offset, .size = entry.size, .first_row = held};
    if (chunk.size > table - offset) fail("a LAZ chunk is damaged: it runs into the chunk table");
    offset += chunk.size;
    if (chunk.size < envelope.record_length) continue;

    if (layered) {
      chunk.rows = own_count(file, envelope, chunk);
      if (variable && chunk.rows != entry.rows) {
        fail("a LAZ chunk counts {} points, but the chunk table gives {}", chunk.rows, entry.rows);
      }
    } else if (variable) {
      chunk.rows = entry.rows;
    } else {
      if (held == promised) fail("the header counts {} points, but the chunks hold more", promised);
      chunk.rows = std::min<std::uint64_t>(chunk_size, promised - held);
    }
    check_density(chunk, envelope);
    held += chunk.rows;
    if (chunk.rows > 0) chunks.push_back(chunk);
  }
  if (held != promised) {
    fail("the header promises {} points, but the LAZ chunks hold {}{}", promised,
         layered || variable ? "" : "at most ", held);
  }
  return chunks;
}

Bytes pack_chunk_table(std::span<const TableEntry> entries, bool variable) {
  Bytes bytes;
  Packer pack(bytes);
  pack(table_version, static_cast<std::uint32_t>(entries.size()));
  if (!entries.empty()) pack.append(encode_entries(entries, variable));
  return bytes;
}

}  // namespace onepath::las
