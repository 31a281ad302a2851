// Decodes and encodes one LAZ chunk, a few records at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "las/coded_stream.hpp"
#include "las/envelope.hpp"
#include "las/extra_layers.hpp"
#include "las/layers.hpp"

namespace lazperf {
class las_compressor;
class las_decompressor;
}  // namespace lazperf

namespace onepath::las {

class ChunkDecoder {
 public:
  // `chunk` is one that read_chunk_table has accepted, and must outlive the decoder.
  ChunkDecoder(const Envelope& envelope, std::span<const std::byte> chunk);
  ChunkDecoder(const ChunkDecoder&) = delete;
  ChunkDecoder& operator=(const ChunkDecoder&) = delete;

  void decode(std::span<std::byte> records);
  void finish() const;  // throws if the points are seen not to have used up the chunk

 private:
  std::size_t record_length_;
  std::optional<CodedStream> stream_;   // formats 0 to 3
  std::optional<PaddedLayers> layers_;  // formats 6 to 8
  std::shared_ptr<lazperf::las_decompressor> decompressor_;
};

class ChunkEncoder {
 public:
  // For at least one row. `standard` may give their standard fields, as without_extra_layers does.
  ChunkEncoder(const Envelope& envelope, std::size_t rows,
               std::span<const std::byte> standard = {});
  ChunkEncoder(const ChunkEncoder&) = delete;
  ChunkEncoder& operator=(const ChunkEncoder&) = delete;

  void encode(std::span<std::byte> records);  // may turn a GPS time of -0 into 0
  Bytes finish();

 private:
  std::size_t record_length_;
  bool layered_;
  std::optional<ExtraLayers> extra_layers_;
  Bytes chunk_;
  std::shared_ptr<lazperf::las_compressor> compressor_;  // null if `standard` was given
};

}  // namespace onepath::las
