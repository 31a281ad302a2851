// Lists the layers of a point format, and takes a chunk apart or puts it together.
#include "las/layers.hpp"

#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {

bool Layer::holds_part_of(const Field& field) const {
  if (kind == first && field.offset == returns_offset) return true;
  return field.offset < offset + size && offset < field.offset + field.size();
}

std::vector<Layer> layers_of(const Envelope& envelope) {
  std::vector<Layer> layers = {{Layer::first, 0, 8},           {Layer::z, 8, 4},
                               {Layer::classification, 16, 1}, {Layer::flags, 15, 1},
                               {Layer::intensity, 12, 2},      {Layer::scan_angle, 18, 2},
                               {Layer::user_data, 17, 1},      {Layer::point_source, 20, 2},
                               {Layer::gps_time, 22, 8}};
  const auto end = [&] { return layers.back().offset + layers.back().size; };
  const PointFormat& format = PointFormat::of(envelope.point_format);
  if (format.rgb) layers.push_back({Layer::colour, end(), 6});
  if (format.nir) layers.push_back({Layer::infrared, end(), 2});
  if (format.waveform) layers.push_back({Layer::waveform, end(), 29});
  while (end() < envelope.record_length) layers.push_back({Layer::extra_byte, end(), 1});
  return layers;
}

std::size_t layered_head_size(const Envelope& envelope) {
  return envelope.record_length + sizeof(std::uint32_t) * (1 + layers_of(envelope).size());
}

std::uint32_t check_layered_head(const Envelope& envelope, ByteView head,
                                 std::uint64_t chunk_size) {
  Unpacker unpack(head.subspan(envelope.record_length));
  std::uint32_t rows = 0;
  unpack(rows);
  std::uint64_t total = head.size();
  for (std::uint32_t size = 0; !unpack.rest().empty(); total += size) unpack(size);
  if (total != chunk_size) {
    fail("a LAZ chunk is damaged: it has {} bytes, but its layers claim {}", chunk_size, total);
  }
  return rows;
}

LayeredChunk LayeredChunk::parse(const Envelope& envelope, ByteView chunk) {
  const ByteView head = chunk.first(layered_head_size(envelope));
  LayeredChunk parts{head.first(envelope.record_length),
                     check_layered_head(envelope, head, chunk.size())};
  Unpacker sizes(head.subspan(envelope.record_length + sizeof parts.rows));
  for (ByteView rest = chunk.subspan(head.size()); !sizes.rest().empty();) {
    std::uint32_t size = 0;
    sizes(size);
    parts.streams.push_back(rest.first(size));
    rest = rest.subspan(size);
  }
  return parts;
}

Bytes LayeredChunk::packed() const {
  std::size_t size = first_record.size() + sizeof rows;
  for (const ByteView stream : streams) size += sizeof(std::uint32_t) + stream.size();
  Bytes chunk;
  chunk.reserve(size);
  Packer pack(chunk);
  pack.append(first_record);
  pack(rows);
  for (const ByteView stream : streams) pack(static_cast<std::uint32_t>(stream.size()));
  for (const ByteView stream : streams) pack.append(stream);
  return chunk;
}

}  // namespace onepath::las
