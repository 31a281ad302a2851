// The VLR that says how a LAZ file is compressed.
#pragma once

#include <cstdint>

#include "las/envelope.hpp"

namespace onepath::las {

// As a chunk size: the chunk table gives each chunk's number of points.
constexpr std::uint32_t variable_chunks = 0xffffffff;

bool describes_compression(const Vlr& vlr);

// Returns the points a chunk. Throws unless the record suits the points and laz-perf decodes them.
std::uint32_t read_laz_record(const Envelope& envelope);

// Throws if laz-perf cannot encode the points.
Vlr make_laz_record(const Envelope& envelope, std::uint32_t chunk_size);

}  // namespace onepath::las
