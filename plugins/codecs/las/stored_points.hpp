// A file's points as it stores them, which a reader gives and a writer takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "las/context.hpp"
#include "las/envelope.hpp"
#include "las/file.hpp"
#include "las/summary.hpp"

namespace onepath::las {

// Where the raw values of a field go, densely: field.size() bytes a point.
struct Target {
  Field field;  // one of Envelope::fields()
  void* data;
};

// LAZ codes formats 6 to 10 in layers: nine for the standard fields, one each for colours, near
// infrared and waveforms, and one for each extra byte. These are sums over chunks. Other files have
// no layers, and count 0.
struct LayerCounts {
  LayerCounts& operator+=(const LayerCounts& more) {
    decoded += more.decoded;
    copied += more.copied;
    encoded += more.encoded;
    return *this;
  }

  std::size_t decoded = 0;
  std::size_t copied = 0;
  std::size_t encoded = 0;
};

struct StoredChunk {
  std::uint64_t first_row = 0;
  Summary summary;                // its count, and its true bounds on the integer grid
  Bytes bytes;                    // the coded chunk if the points are layered, else plain records
  std::vector<Context> contexts;  // of a coded chunk: with these, any layer can be coded alone
};

struct StoredPoints {
  std::uint64_t count() const;
  std::size_t size_in_bytes() const;

  // The plain records of a layered chunk.
  Bytes decode(std::size_t chunk, LayerCounts& counts) const;

  // Layered points as plain records, from which any row can be had.
  StoredPoints unpacked(const ParallelFor& parallel_for) const;

  Envelope envelope;  // as Reader::envelope gives it
  bool layered = false;
  int item_version = 0;  // of the layers
  std::vector<StoredChunk> chunks;
  LayerCounts layers;  // what it took to make this
};

}  // namespace onepath::las
