// Drives laz-perf's point coders.
#include "las/chunk_codec.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <lazperf/lazperf.hpp>
#include <utility>

#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

// The layered coder takes -0 after 0 for no change. Its encoder and decoder then predict from
// different bits, and later times on another scanner channel come back negated.
void clear_negative_zero_time(std::byte* record) {
  std::byte* time = record + 22;
  if (load<std::uint64_t>(time) == std::bit_cast<std::uint64_t>(-0.0))
    std::fill_n(time, 8, std::byte{0});
}

}  // namespace

ChunkDecoder::ChunkDecoder(const Envelope& envelope, std::span<const std::byte> chunk)
    : record_length_(envelope.record_length) {
  const PointFormat& format = PointFormat::of(envelope.point_format);
  lazperf::InputCb input;
  if (format.extended) {
    input = std::ref(layers_.emplace(envelope, chunk));
  } else {
    if (!starts_in_range(chunk.subspan(record_length_))) {
      fail("a LAZ chunk is damaged: it is not arithmetic-coded data");
    }
    input = std::ref(stream_.emplace(
        chunk, "a LAZ chunk ends early: it is damaged, or the header promises too many points"));
  }
  decompressor_ =
      lazperf::build_las_decompressor(input, envelope.point_format, record_length_ - format.size);
}

void ChunkDecoder::decode(std::span<std::byte> records) {
  for (std::size_t at = 0; at < records.size(); at += record_length_) {
    decompressor_->decompress(reinterpret_cast<char*>(&records[at]));
  }
}

// An encoder ends a stream with just the bytes that the decoder will have looked ahead to.
void ChunkDecoder::finish() const {
  if (stream_ && !stream_->at_end()) {
    fail("a LAZ chunk has bytes left over: it is damaged, or the header counts too few points");
  }
}

ChunkEncoder::ChunkEncoder(const Envelope& envelope, std::size_t rows,
                           std::span<const std::byte> standard)
    : record_length_(envelope.record_length),
      layered_(PointFormat::of(envelope.point_format).extended),
      chunk_(standard.begin(), standard.end()) {
  const auto append = [this](const unsigned char* data, std::size_t size) {
    Packer(chunk_).append(std::as_bytes(std::span(data, size)));
  };
  const std::size_t extra_bytes = record_length_ - PointFormat::of(envelope.point_format).size;
  if (layered_ && extra_bytes > 0) extra_layers_.emplace(envelope, rows);
  if (!standard.empty()) return;
  compressor_ =
      lazperf::build_las_compressor(append, envelope.point_format, layered_ ? 0 : extra_bytes);
}

void ChunkEncoder::encode(std::span<std::byte> records) {
  for (std::size_t at = 0; compressor_ && at < records.size(); at += record_length_) {
    if (layered_) clear_negative_zero_time(&records[at]);
    compressor_->compress(reinterpret_cast<const char*>(&records[at]));
  }
  if (extra_layers_) extra_layers_->add(records);
}

Bytes ChunkEncoder::finish() {
  if (compressor_) compressor_->done();
  return extra_layers_ ? extra_layers_->complete(chunk_) : std::move(chunk_);
}

}  // namespace onepath::las
