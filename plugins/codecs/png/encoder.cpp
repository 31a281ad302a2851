// Strips of rows are filtered and deflated apart, and each becomes an IDAT chunk. The zlib stream's
// header and its end are chunks of their own.
#include "png/encoder.hpp"

#include <isa-l/crc.h>
#include <zlib.h>

#include "files/appender.hpp"
#include "files/deflate.hpp"
#include "files/error.hpp"
#include "png/filter.hpp"

namespace onepath::codec::png {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t strip_bytes = 256 << 10;
constexpr std::size_t most_in_a_chunk = 0x7fffffff;
constexpr std::uint8_t colour_types[] = {0, 4, 2, 6};
constexpr std::string_view zlib_header = "\x78\x01";
constexpr std::string_view last_empty_block = "\x03\0"sv;

// The caller appends the content, and then seals the chunk.
Bytes open_chunk(std::string_view type, ByteView content = {}) {
  Bytes chunk(4);
  append(chunk, bytes_of(type));
  append(chunk, content);
  return chunk;
}

Bytes sealed(Bytes chunk) {
  if (chunk.size() - 8 > most_in_a_chunk) throw Error("a row is too long for PNG; write .tif");
  store_big_endian(std::span(chunk).first(4), static_cast<std::uint32_t>(chunk.size() - 8));
  append_big_endian(chunk, crc32_gzip_refl(0, octets(&chunk[4]), chunk.size() - 4), 4);
  return chunk;
}

Bytes header_chunk(const Raster& raster) {
  Bytes chunk = open_chunk("IHDR");
  append_big_endian(chunk, static_cast<std::uint32_t>(raster.width), 4);
  append_big_endian(chunk, static_cast<std::uint32_t>(raster.height), 4);
  chunk.push_back(static_cast<std::byte>(raster.type.size * 8));
  chunk.push_back(std::byte{colour_types[raster.channels - 1]});
  append_big_endian(chunk, 0, 3);  // deflate, the standard filters, no interlacing
  return sealed(std::move(chunk));
}

Bytes end_stream(Bytes chunk, std::uint32_t checksum) {
  append(chunk, bytes_of(last_empty_block));
  append_big_endian(chunk, checksum, 4);
  return sealed(std::move(chunk));
}

Bytes profile_chunk(ByteView profile) {
  Bytes chunk = open_chunk("iCCP", bytes_of("ICC profile\0\0"sv));
  append(chunk, bytes_of(zlib_header));
  const std::uint32_t checksum = deflate_piece(profile, 1, chunk);
  return end_stream(std::move(chunk), checksum);
}

// Gives the checksum of the filtered rows.
std::uint32_t write_strips(const Encoding& task, const Sink& sink) {
  const Strips strips = Strips::of_bytes(task.raster, strip_bytes);
  std::vector<std::uint32_t> checksums(strips.count());
  const auto make = [&](std::size_t strip) {
    Bytes chunk = open_chunk("IDAT");
    checksums[strip] = deflate_piece(filter_rows(task, strips.top(strip), strips.rows(strip)),
                                     task.settings.level, chunk);
    return sealed(std::move(chunk));
  };
  write_in_order(strips.count(), task.parallel_for, make, sink);
  uLong whole = 1;
  for (std::size_t strip = 0; strip < strips.count(); ++strip) {
    const std::size_t length = strips.rows(strip) * (task.raster.row_bytes() + 1);
    whole = adler32_combine(whole, checksums[strip], static_cast<z_off_t>(length));
  }
  return static_cast<std::uint32_t>(whole);
}

}  // namespace

void encode(const Encoding& task, const OutputFile& file) {
  const Metadata& metadata = task.metadata;
  Bytes head;
  append(head, bytes_of("\x89PNG\r\n\x1a\n"));
  append(head, header_chunk(task.raster));
  if (!metadata.icc.empty()) append(head, profile_chunk(metadata.icc));
  if (!metadata.exif.empty()) append(head, sealed(open_chunk("eXIf", metadata.exif)));
  append(head, sealed(open_chunk("IDAT", bytes_of(zlib_header))));

  const Sink sink = appender(file);
  sink(head);
  Bytes tail = end_stream(open_chunk("IDAT"), write_strips(task, sink));
  append(tail, sealed(open_chunk("IEND")));
  sink(tail);
}

}  // namespace onepath::codec::png
