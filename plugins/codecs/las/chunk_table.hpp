// The index of a LAZ file's chunks, which can each be decoded alone.
//
// The point data starts with a pointer to the table, and the table follows the last chunk.
#pragma once

#include <cstdint>
#include <vector>

#include "las/coding/table_entries.hpp"
#include "las/envelope.hpp"
#include "las/file.hpp"
#include "las/laz_record.hpp"

namespace onepath::las {

constexpr std::uint64_t table_pointer_size = 8;

struct Chunk {
  std::uint64_t offset;  // bytes
  std::uint64_t size;
  std::uint64_t first_row;
  std::uint64_t rows;
};

// The chunks that hold points, for point data in the bytes [start, end). Throws unless they lie
// there and hold as many points as the header promises.
std::vector<Chunk> read_chunk_table(const InputFile& file, const Envelope& envelope,
                                    const Compression& compression, std::uint64_t start,
                                    std::uint64_t end);

Bytes pack_chunk_table(std::span<const TableEntry> entries, bool variable);

}  // namespace onepath::las
