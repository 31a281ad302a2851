// The inside of a LAZ chunk of point formats 6 to 10.
//
// Such a chunk starts with a head: its first record, its number of points and the size of each
// layer. The layers follow, each an arithmetic-coded stream for one attribute or extra byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "las/bytes.hpp"
#include "las/envelope.hpp"

namespace onepath::las {

struct Layer {
  // In the order of a chunk. Every chunk has those up to `gps_time`, so they are indices too.
  enum Kind : std::uint8_t {
    first,
    z,
    classification,
    flags,
    intensity,
    scan_angle,
    user_data,
    point_source,
    gps_time,
    colour,
    infrared,
    waveform,
    extra_byte,
  };

  bool holds_part_of(const Field& field) const;

  Kind kind;
  std::uint32_t offset;  // in a record
  std::uint32_t size;    // the first layer also holds the byte of the returns
};

std::vector<Layer> layers_of(const Envelope& envelope);

std::size_t layered_head_size(const Envelope& envelope);

// Returns the number of points. Throws unless the layers fill the chunk exactly.
std::uint32_t check_layered_head(const Envelope& envelope, ByteView head, std::uint64_t chunk_size);

// Views of a chunk's parts.
struct LayeredChunk {
  static LayeredChunk parse(const Envelope& envelope, ByteView chunk);
  Bytes packed() const;

  ByteView first_record;
  std::uint32_t rows = 0;
  std::vector<ByteView> streams;  // one for each layer; empty if its value never changes
};

}  // namespace onepath::las
