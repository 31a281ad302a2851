// A handle compresses on one thread. So each strip is written to a TIFF of its own, in memory, and
// its compressed bytes are taken from there.
#include "files/appender.hpp"
#include "files/fail.hpp"
#include "tiff/tags.hpp"
#include "tiff/tiff.hpp"

namespace onepath::codec::tiff {
namespace {

constexpr std::size_t strip_bytes = 256 << 10;

int compression_of(const Settings& settings) {
  const std::string& name = settings.compression;
  if (name == "none") return COMPRESSION_NONE;
  if (name == "deflate") return settings.level == 0 ? COMPRESSION_NONE : COMPRESSION_ADOBE_DEFLATE;
  if (name == "lzw") return COMPRESSION_LZW;
  if (name == "packbits") return COMPRESSION_PACKBITS;
  if (name == "zstd") return COMPRESSION_ZSTD;
  fail("TIFF has no compression '{}'", name);
}

int sample_format(NumberType type) {
  if (type.kind == NumberType::real) return SAMPLEFORMAT_IEEEFP;
  return type.kind == NumberType::signed_integer ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

void describe_channels(const Handle& tiff, const Raster& raster) {
  const bool is_rgb = raster.channels <= 4 && raster.channels - (raster.alpha ? 1 : 0) >= 3;
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(raster.channels));
  tiff.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(raster.type.size * 8));
  tiff.set(TIFFTAG_SAMPLEFORMAT, sample_format(raster.type));
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  std::vector<std::uint16_t> extras(raster.channels - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
  if (extras.empty()) return;
  if (raster.alpha) extras.back() = EXTRASAMPLE_UNASSALPHA;
  tiff.set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
}

void describe(const Handle& tiff, const Encoding& task, const Strips& strips) {
  const NumberType type = task.raster.type;
  tiff.set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(task.raster.width));
  tiff.set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(strips.height));
  tiff.set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(strips.rows_each));
  describe_channels(tiff, task.raster);
  const int compression = compression_of(task.settings);
  tiff.set(TIFFTAG_COMPRESSION, compression);
  if (compression == COMPRESSION_NONE || compression == COMPRESSION_PACKBITS) return;
  if (type.kind == NumberType::real) {
    tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_FLOATINGPOINT);
  } else if (type.size <= 4) {  // older readers have no predictor for 64 bits
    tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  }
  const int level = std::max(task.settings.level, 1);
  if (compression == COMPRESSION_ADOBE_DEFLATE) tiff.set(TIFFTAG_ZIPQUALITY, level);
  if (compression == COMPRESSION_ZSTD) tiff.set(TIFFTAG_ZSTD_LEVEL, level);
}

// libtiff changes the bytes that it is given only where it must swap them.
void put_strip(const Handle& tiff, decltype(TIFFWriteRawStrip)* write, std::size_t strip,
               ByteView bytes) {
  const auto size = static_cast<tmsize_t>(bytes.size());
  auto* data = const_cast<std::byte*>(bytes.data());
  tiff.check(write(tiff.get(), static_cast<std::uint32_t>(strip), data, size) == size);
}

Bytes compress(const Encoding& task, std::size_t top, std::size_t rows) {
  Bytes strip;
  bool is_in_strip = false;
  const auto collect = [&](std::uint64_t, ByteView bytes) {
    if (is_in_strip) append(strip, bytes);
  };
  const Handle tiff(collect, true);
  describe(tiff, task, {rows, rows});
  is_in_strip = true;
  put_strip(tiff, TIFFWriteEncodedStrip, 0, task.rows(top, rows));
  is_in_strip = false;
  return strip;
}

}  // namespace

void encode(const Encoding& task, const OutputFile& file) {
  // LZW can make noise half as large again, and a classic TIFF ends at 4 GiB.
  const bool is_big = task.raster.bytes() > std::size_t{5} << 29;
  const Handle tiff([&](std::uint64_t at, ByteView bytes) { file.write(at, bytes); }, is_big);
  const Strips strips = Strips::of_bytes(task.raster, strip_bytes);
  describe(tiff, task, strips);
  write_metadata(tiff, task.metadata);
  std::size_t written = 0;
  write_in_order(
      strips.count(), task.parallel_for,
      [&](std::size_t strip) { return compress(task, strips.top(strip), strips.rows(strip)); },
      [&](ByteView bytes) { put_strip(tiff, TIFFWriteRawStrip, written++, bytes); });
  tiff.check(TIFFFlush(tiff.get()) == 1);
}

}  // namespace onepath::codec::tiff
