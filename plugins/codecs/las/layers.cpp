// Checks the layers of a chunk, and pads them for laz-perf.
#include "las/layers.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "las/bytes.hpp"
#include "las/coded_stream.hpp"
#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

// A symbol costs under 2 bytes, since none is less likely than 2^-15. An integer is two symbols
// and the bits beyond its first eight.
constexpr std::uint32_t symbol = 2;
constexpr std::uint32_t integer_16 = 2 * symbol + 1;
constexpr std::uint32_t integer_32 = 2 * symbol + 3;
constexpr std::uint32_t lookahead = 8;  // bytes that the decoder holds beyond what it has used

struct Layer {
  std::uint32_t most_bytes;  // that one point can consume
  bool read_if_empty;        // else an empty layer means that the attribute is constant
};

std::vector<Layer> layers_of(const Envelope& envelope) {
  std::vector<Layer> layers = {
      {4 * symbol + 2 * integer_32, true},  // what changed, channel, returns, x and y
      {integer_32, false},                  // z
      {symbol, false},                      // classification
      {symbol, false},                      // flags
      {integer_16, false},                  // intensity
      {integer_16, true},                   // scan angle
      {symbol, false},                      // user data
      {integer_16, true},                   // point source
      // GPS time. The format lets a point switch between time sequences any number of times, so
      // this one is no strict bound: encoders switch at most once, and it allows for three.
      {4 * symbol + integer_32 + 4, true},
  };
  const PointFormat& format = PointFormat::of(envelope.point_format);
  if (format.rgb) layers.push_back({7 * symbol, false});
  if (format.nir) layers.push_back({3 * symbol, false});
  layers.insert(layers.end(), envelope.record_length - format.size, {symbol, false});
  return layers;
}

}  // namespace

std::size_t layered_head_size(const Envelope& envelope) {
  return envelope.record_length + sizeof(std::uint32_t) * (1 + layers_of(envelope).size());
}

std::uint32_t check_layered_head(const Envelope& envelope, std::span<const std::byte> head,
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

Bytes without_extra_layers(const Envelope& envelope, std::span<const std::byte> chunk) {
  const std::size_t standard_length = PointFormat::of(envelope.point_format).size;
  const std::size_t layers =
      layers_of(envelope).size() - (envelope.record_length - standard_length);
  const auto count_and_sizes =
      chunk.subspan(envelope.record_length, sizeof(std::uint32_t) * (1 + layers));
  Unpacker unpack(count_and_sizes.subspan(sizeof(std::uint32_t)));
  std::size_t total = 0;
  for (std::uint32_t size = 0; !unpack.rest().empty(); total += size) unpack(size);

  Bytes standard;
  standard.reserve(standard_length + count_and_sizes.size() + total);
  Packer pack(standard);
  pack.append(chunk.first(standard_length));
  pack.append(count_and_sizes);
  pack.append(chunk.subspan(layered_head_size(envelope), total));
  return standard;
}

PaddedLayers::PaddedLayers(const Envelope& envelope, std::span<const std::byte> chunk) {
  const std::span<const std::byte> head = chunk.first(layered_head_size(envelope));
  const std::uint32_t rows = check_layered_head(envelope, head, chunk.size());
  const std::size_t sizes_start = envelope.record_length + sizeof rows;
  Packer pack(head_);
  pack.append(head.first(sizes_start));
  pieces_.emplace_back();  // for the head, once it has stopped growing

  Unpacker unpack(head.subspan(sizes_start));
  std::span<const std::byte> rest = chunk.subspan(head.size());
  for (const Layer& layer : layers_of(envelope)) {
    std::uint32_t size = 0;
    unpack(size);
    if (size > 0 && !starts_in_range(rest.first(size))) {
      fail("a LAZ chunk is damaged: one of its layers is not arithmetic-coded data");
    }
    const bool read = size > 0 || layer.read_if_empty;
    const std::uint64_t most = read ? std::uint64_t{rows} * layer.most_bytes + lookahead : 0;
    if (most > std::numeric_limits<std::uint32_t>::max()) {
      fail("a LAZ chunk of {} points is too large: decompress it with LASzip first", rows);
    }
    const std::uint32_t padded_size = std::max(size, static_cast<std::uint32_t>(most));
    pack(padded_size);
    pieces_.push_back({rest.data(), size});
    pieces_.push_back({nullptr, padded_size - size});
    rest = rest.subspan(size);
  }
  pieces_.front() = {head_.data(), head_.size()};
}

void PaddedLayers::operator()(unsigned char* out, std::size_t size) {
  while (size > 0) {
    if (next_ == pieces_.size()) fail("a LAZ chunk is damaged: it ends before its last layer");
    Piece& piece = pieces_[next_];
    const std::size_t part = std::min(size, piece.size);
    if (piece.data == nullptr) {
      std::memset(out, 0, part);
    } else {
      std::memcpy(out, piece.data, part);
      piece.data += part;
    }
    out += part;
    size -= part;
    piece.size -= part;
    if (piece.size == 0) ++next_;
  }
}

}  // namespace onepath::las
