// Hands each layer's values to its coder.
#include "las/chunk_codec.hpp"

#include <algorithm>

#include "las/coding/first_layer.hpp"
#include "las/point_format.hpp"

namespace onepath::las {

ChunkDecoder::ChunkDecoder(const Envelope& envelope, int item_version, ByteView chunk,
                           std::span<const Context> contexts)
    : layers_(layers_of(envelope)),
      item_version_(item_version),
      standard_length_(PointFormat::of(envelope.point_format).size),
      chunk_(LayeredChunk::parse(envelope, chunk)),
      records_(chunk_.rows * standard_length_),
      contexts_(contexts),
      is_decoded_(layers_.size()) {
  std::copy_n(chunk_.first_record.begin(), standard_length_, records_.begin());
}

std::span<const Context> ChunkDecoder::contexts() {
  if (contexts_.empty()) decode_standard(Layer::first);
  return contexts_;
}

void ChunkDecoder::decode_standard(std::size_t layer) {
  if (is_decoded_[layer]) return;
  is_decoded_[layer] = true;
  ++decoded_count_;
  if (layer == Layer::first) {
    contexts_ = own_contexts_ = decode_first_layer(chunk_.streams[layer], records());
    return;
  }
  LayerCoder(contexts(), item_version_)
      .decode(layers_[layer], chunk_.streams[layer], records().from(layers_[layer].offset));
  if (layer == Layer::flags) put_channels(contexts_, records());
}

void ChunkDecoder::decode_extra(std::size_t first_layer, std::size_t count, Strided values) {
  LayerCoder coder(contexts(), item_version_);
  for (std::size_t byte = 0; byte < count; ++byte) {
    const Layer& layer = layers_[first_layer + byte];
    values.data[byte] = chunk_.first_record[layer.offset];
    coder.decode(layer, chunk_.streams[first_layer + byte], values.from(byte));
  }
  decoded_count_ += count;
}

void ChunkDecoder::decode_field(const Field& field, void* column) {
  const auto layer = static_cast<std::size_t>(
      std::ranges::find_if(layers_, [&](const Layer& each) { return each.holds_part_of(field); }) -
      layers_.begin());
  if (field.extra) {
    decode_extra(layer, field.size(), {static_cast<std::byte*>(column), field.size(), chunk_.rows});
  } else {
    decode_standard(layer);
    extract(field, records_.data(), standard_length_, chunk_.rows, column);
  }
}

Bytes ChunkDecoder::decode_records() {
  const std::size_t length = chunk_.first_record.size();
  const std::size_t extra_bytes = length - standard_length_;
  const std::size_t standard_layers = layers_.size() - extra_bytes;
  for (std::size_t layer = 0; layer < standard_layers; ++layer) decode_standard(layer);
  if (extra_bytes == 0) return std::move(records_);
  Bytes whole(chunk_.rows * length);
  copy_strided(records_.data(), standard_length_, whole.data(), length, standard_length_,
               chunk_.rows);
  decode_extra(standard_layers, extra_bytes, Strided::over(whole, length).from(standard_length_));
  return whole;
}

Bytes encode_layered(const Envelope& envelope, std::span<std::byte> records) {
  const Strided rows = Strided::over(records, envelope.record_length);
  const Bytes first_record(records.begin(), records.begin() + envelope.record_length);
  const std::vector<Layer> layers = layers_of(envelope);
  std::vector<Context> contexts(rows.rows);
  take_channels(rows, contexts);
  clear_channels(rows);
  for (const Layer& layer : layers) mark_changes(layer, rows.from(layer.offset), contexts);

  std::vector<Bytes> streams{encode_first_layer(rows, contexts)};
  LayerCoder coder(contexts);
  for (const Layer& layer : std::span(layers).subspan(1)) {
    if (layer.kind != Layer::extra_byte)
      streams.push_back(coder.encode(layer, rows.from(layer.offset)));
  }
  constexpr std::size_t together = 8;  // bytes of all rows, which should fit the cache
  for (std::size_t at = PointFormat::of(envelope.point_format).size; at < rows.stride;
       at += together) {
    std::ranges::move(coder.encode_extra(rows.from(at), std::min(together, rows.stride - at)),
                      std::back_inserter(streams));
  }
  return LayeredChunk{
      first_record, static_cast<std::uint32_t>(rows.rows), {streams.begin(), streams.end()}}
      .packed();
}

}  // namespace onepath::las
