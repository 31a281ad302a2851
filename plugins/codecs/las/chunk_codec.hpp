// Decodes and encodes one LAZ chunk of point formats 6 to 10, layer by layer.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "las/coding/layer_coder.hpp"
#include "las/layers.hpp"
#include "las/strided.hpp"

namespace onepath::las {

// Decodes each layer at most once, and only when it is asked for.
class ChunkDecoder {
 public:
  // `chunk` is one that read_chunk_table has accepted. With the `contexts` of an earlier decoder,
  // the first layer is decoded only for its own fields. All three must outlive this.
  ChunkDecoder(const Envelope& envelope, int item_version, ByteView chunk,
               std::span<const Context> contexts = {});

  const LayeredChunk& chunk() const { return chunk_; }
  std::size_t layers_decoded() const { return decoded_count_; }

  // Without their extra bytes. They hold the first row, and the layers that have been decoded.
  Strided records() { return Strided::over(records_, standard_length_); }
  std::span<const Context> contexts();

  void decode_standard(std::size_t layer);
  void decode_field(const Field& field, void* column);
  Bytes decode_records();

 private:
  void decode_extra(std::size_t first_layer, std::size_t count, Strided values);

  std::vector<Layer> layers_;
  int item_version_;
  std::size_t standard_length_;
  LayeredChunk chunk_;
  Bytes records_;
  std::vector<Context> own_contexts_;
  std::span<const Context> contexts_;
  std::vector<bool> is_decoded_;
  std::size_t decoded_count_ = 0;
};

// For at least one record. It uses them up.
Bytes encode_layered(const Envelope& envelope, std::span<std::byte> records);

}  // namespace onepath::las
