// Filters each row against the one above, and deflates the image in one call.
#include "png/encoder.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <new>
#include <stdexcept>
#include <string_view>

namespace onepath::png {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr std::uint32_t max_number = 0x7fffffff;  // of a width, a height or a chunk's length
constexpr std::uint8_t colour_types[] = {0, 4, 2, 6};
constexpr std::uint8_t up_filter = 2;
constexpr int fastest_level = 1;

void append_text(Bytes& out, std::string_view text) {
  for (const char letter : text) out.push_back(static_cast<std::byte>(letter));
}

void append_big_endian(Bytes& out, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8)
    out.push_back(static_cast<std::byte>(value >> shift));
}

void append_chunk(Bytes& out, std::string_view type, std::span<const std::byte> content) {
  append_big_endian(out, static_cast<std::uint32_t>(content.size()));
  const std::size_t start = out.size();
  append_text(out, type);
  out.insert(out.end(), content.begin(), content.end());
  append_big_endian(out, libdeflate_crc32(0, &out[start], out.size() - start));
}

std::vector<std::uint8_t> filter_rows(std::span<const std::uint8_t> pixels, std::size_t height) {
  const std::size_t stride = pixels.size() / height;
  std::vector<std::uint8_t> filtered(pixels.size() + height);
  const std::vector<std::uint8_t> zeros(stride);
  const std::uint8_t* above = zeros.data();
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* row = &pixels[y * stride];
    std::uint8_t* out = &filtered[y * (stride + 1)];
    out[0] = up_filter;
    std::transform(row, row + stride, above, out + 1, std::minus<>());
    above = row;
  }
  return filtered;
}

Bytes deflate(std::span<const std::uint8_t> data) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  // With room for the bound, compression cannot fail.
  Bytes out(libdeflate_zlib_compress_bound(compressor.get(), data.size()));
  out.resize(
      libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), out.data(), out.size()));
  return out;
}

}  // namespace

Bytes encode(std::span<const std::uint8_t> pixels, std::uint32_t width, std::uint32_t height,
             int channels) {
  if (channels < 1 || channels > 4) throw std::invalid_argument("a PNG has 1 to 4 channels");
  if (std::min(width, height) == 0 || std::max(width, height) > max_number) {
    throw std::invalid_argument("a PNG has 1 to 2147483647 pixels a side");
  }
  if (pixels.size() != std::uint64_t{width} * height * static_cast<unsigned>(channels)) {
    throw std::invalid_argument("the pixels do not match the width, height and channels");
  }

  Bytes header;
  append_big_endian(header, width);
  append_big_endian(header, height);
  header.push_back(std::byte{8});  // bits a sample
  header.push_back(std::byte{colour_types[channels - 1]});
  header.resize(header.size() + 3);  // deflate, the standard filters, no interlacing

  const Bytes stream = deflate(filter_rows(pixels, height));
  Bytes out;
  out.reserve(stream.size() + 128);
  append_text(out, signature);
  append_chunk(out, "IHDR", header);
  for (std::size_t at = 0; at < stream.size(); at += max_number) {
    append_chunk(out, "IDAT", {&stream[at], std::min<std::size_t>(max_number, stream.size() - at)});
  }
  append_chunk(out, "IEND", {});
  return out;
}

}  // namespace onepath::png
