#include "tiff/blocks.hpp"

#include <isa-l/igzip_lib.h>

#include <cmath>

#include "files/fail.hpp"
#include "raster/samples.hpp"

namespace onepath::codec::tiff {
namespace {

constexpr std::size_t most_tile_excess = 256 << 20;  // bytes by which a tile may exceed its image

NumberType sample_type(unsigned format, std::size_t bits) {
  const bool is_whole = bits == 8 || bits == 16 || bits == 32 || bits == 64;
  if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) {
    if (is_whole) return {NumberType::unsigned_integer, bits / 8};
    if (bits >= 1 && bits < 16) return bits < 8 ? uint8 : uint16;
  }
  if (format == SAMPLEFORMAT_INT && is_whole) return {NumberType::signed_integer, bits / 8};
  if (format == SAMPLEFORMAT_IEEEFP && is_whole && bits > 8) {
    return bits == 16 ? float32 : NumberType{NumberType::real, bits / 8};
  }
  fail("unsupported TIFF: its samples have {} bits and the format {}", bits, format);
}

void fill(std::span<std::byte> block, NumberType type, double value) {
  std::byte sample[8] = {};
  if (type.kind != NumberType::real) {
    store(sample, std::abs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : 0);
  } else if (type == float32) {
    store(sample, static_cast<float>(value));
  } else {
    store(sample, value);
  }
  copy_spaced(sample, 0, block.data(), type.size, block.size() / type.size, type.size);
}

// libtiff stops inflating once it has enough bytes, and so misses half of all damage.
void verify_deflate(const Handle& tiff, const InputFile& file, std::uint64_t offset,
                    std::uint64_t length) {
  const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression != COMPRESSION_ADOBE_DEFLATE && compression != COMPRESSION_DEFLATE) return;
  if (tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB || length > UINT32_MAX)
    return;
  struct State {
    inflate_state stream;
    std::uint8_t discarded[256 << 10];
  };
  Bytes deflated = file.read(offset, length);
  const auto state = std::make_unique_for_overwrite<State>();
  inflate_state& stream = state->stream;
  isal_inflate_init(&stream);
  stream.crc_flag = ISAL_ZLIB;
  stream.next_in = octets(deflated.data());
  stream.avail_in = static_cast<std::uint32_t>(length);
  while (stream.block_state != ISAL_BLOCK_FINISH) {
    stream.next_out = state->discarded;
    stream.avail_out = sizeof state->discarded;
    const bool is_sound = isal_inflate(&stream) == ISAL_DECOMP_OK;
    if (!is_sound || (stream.avail_out > 0 && stream.block_state != ISAL_BLOCK_FINISH)) {
      fail("damaged TIFF: the deflated data at byte {} is corrupt", offset);
    }
  }
}

// Decodes one block into `out`, which holds `rows` of its samples at their widened size.
void read_block(const Blocks& blocks, const Handle& tiff, std::uint32_t number, std::size_t rows,
                std::span<std::byte> out) {
  const auto read = [&](std::span<std::byte> to) {
    const auto size = static_cast<tmsize_t>(to.size());
    const auto decode = blocks.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    tiff.check(decode(tiff.get(), number, to.data(), size) == size);
  };
  const NumberType type = blocks.samples.type;
  if (blocks.bits == type.size * 8) return read(out);
  if (type == float32) {
    read(out.first(out.size() / 2));
    return widen_float16(out.data(), out.size() / type.size);
  }
  const std::size_t row_samples = out.size() / rows / type.size;
  const std::size_t packed_length = (row_samples * blocks.bits + 7) / 8;
  Bytes packed(rows * packed_length);
  read(packed);
  for (std::size_t row = 0; row < rows; ++row) {
    unpack_bits(&packed[row * packed_length], blocks.bits, row_samples,
                &out[row * row_samples * type.size]);
  }
}

}  // namespace

Blocks::Blocks(const Handle& tiff)
    : bits(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)), is_tiled(TIFFIsTiled(tiff.get())) {
  samples = {sample_type(tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits),
             tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
             tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
             tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)};
  const bool is_planar = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  planes = is_planar ? samples.channels : 1;
  width = is_tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : samples.width;
  const std::size_t rows =
      tiff.field<std::uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  bands = {samples.height, std::min(rows, samples.height)};
  if (width == 0 || bands.rows_each == 0) fail("damaged TIFF: its strips or tiles are empty");
  const Raster tile{samples.type, width, rows, samples.channels / planes};
  if (is_tiled && tile.bytes() > samples.bytes() + most_tile_excess) {
    fail("damaged TIFF: its tiles of {} x {} are far larger than the image", width, rows);
  }
}

void Blocks::read_band(const Handle& tiff, const InputFile& file, std::size_t band,
                       std::byte* out) const {
  const std::size_t rows = bands.rows(band);
  const std::size_t across = (samples.width + width - 1) / width;
  const std::size_t item = samples.pixel_bytes() / planes;
  const bool is_in_place = planes == 1 && width == samples.width;
  Bytes buffer(is_in_place ? 0 : rows * width * item);
  const std::span block(is_in_place ? out : buffer.data(), rows * width * item);

  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t column = 0; column < across; ++column) {
      const auto number =
          static_cast<std::uint32_t>((plane * bands.count() + band) * across + column);
      const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), number);
      const std::uint64_t length = TIFFGetStrileByteCount(tiff.get(), number);
      tiff.check(true);
      if (offset == 0 && length == 0) {
        fill(block, samples.type, missing);
      } else {
        file.require(offset, length);
        verify_deflate(tiff, file, offset, length);
        read_block(*this, tiff, number, rows, block);
      }
      const std::size_t count = std::min(width, samples.width - column * width);
      std::byte* corner = out + column * width * samples.pixel_bytes() + plane * item;
      for (std::size_t y = 0; y < rows && !is_in_place; ++y) {
        const std::byte* from = &block[y * width * item];
        std::byte* to = corner + y * samples.row_bytes();
        if (planes == 1) {
          std::memcpy(to, from, count * item);
        } else {
          copy_spaced(from, static_cast<std::ptrdiff_t>(item), to, samples.pixel_bytes(), count,
                      item);
        }
      }
    }
  }
}

}  // namespace onepath::codec::tiff
