// The VLR that says how a LAZ file is compressed.
#pragma once

#include <cstdint>

#include "las/envelope.hpp"

namespace onepath::las {

// As a chunk size: the chunk table gives each chunk's number of points.
constexpr std::uint32_t variable_chunks = 0xffffffff;

// The version of the items of formats 6 to 10 that is written, and that every reader knows.
constexpr int layered_item_version = 3;

struct Compression {
  bool chunked = true;
  std::uint32_t chunk_size = 0;  // points
  int version = 0;               // of the items: 1 or 2 in formats 0 to 5, else 3 or 4
};

bool describes_compression(const Vlr& vlr);

// Throws unless the record suits the points.
Compression read_laz_record(const Envelope& envelope);

Vlr make_laz_record(const Envelope& envelope, std::uint32_t chunk_size);

}  // namespace onepath::las
