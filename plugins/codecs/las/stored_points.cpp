#include "las/stored_points.hpp"

#include "las/chunk_codec.hpp"

namespace onepath::las {

std::uint64_t StoredPoints::count() const {
  return chunks.empty() ? 0 : chunks.back().first_row + chunks.back().summary.count;
}

std::size_t StoredPoints::size_in_bytes() const {
  std::size_t size = 0;
  for (const StoredChunk& chunk : chunks)
    size += sizeof chunk + chunk.bytes.size() + std::span(chunk.contexts).size_bytes();
  return size;
}

Bytes StoredPoints::decode(std::size_t chunk, LayerCounts& counts) const {
  ChunkDecoder decoder(envelope, item_version, chunks[chunk].bytes, chunks[chunk].contexts);
  Bytes records = decoder.decode_records();
  counts.decoded += decoder.layers_decoded();
  return records;
}

StoredPoints StoredPoints::unpacked(const ParallelFor& parallel_for) const {
  StoredPoints plain{.envelope = envelope, .chunks = std::vector<StoredChunk>(chunks.size())};
  std::vector<LayerCounts> counts(chunks.size());
  parallel_for(chunks.size(), [&](std::size_t i) {
    plain.chunks[i] = {chunks[i].first_row, chunks[i].summary, decode(i, counts[i])};
  });
  for (const LayerCounts& each : counts) plain.layers += each;
  return plain;
}

}  // namespace onepath::las
