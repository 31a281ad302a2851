#include "jpeg/segments.hpp"

#include "files/fail.hpp"
#include "raster/exif.hpp"

namespace onepath::codec::jpeg {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t first_application = 0xffe0;
constexpr std::uint32_t last_application = 0xffef;
constexpr std::uint32_t stuffed_byte = 0xff00;
constexpr std::uint32_t padding = 0xffff;
constexpr std::size_t profile_bytes_each = 65519;
constexpr std::size_t most_profile_parts = 255;

[[noreturn]] void fail_as_truncated() { fail("truncated: the JPEG ends before its image does"); }

void add_segment(Bytes& file, unsigned application, std::string_view label, ByteView content) {
  append_big_endian(file, first_application + application, 2);
  append_big_endian(file, static_cast<std::uint32_t>(2 + label.size() + content.size()), 2);
  append(file, bytes_of(label));
  append(file, content);
}

void add_profile(Bytes& file, ByteView profile) {
  const std::size_t parts = (profile.size() + profile_bytes_each - 1) / profile_bytes_each;
  if (parts > most_profile_parts) return;
  for (std::size_t part = 0; part < parts; ++part) {
    const ByteView rest = profile.subspan(part * profile_bytes_each);
    add_segment(file, 2,
                fmt::format("ICC_PROFILE{}{}{}", '\0', static_cast<char>(part + 1),
                            static_cast<char>(parts)),
                rest.first(std::min(rest.size(), profile_bytes_each)));
  }
}

// Moves `rest` past the next marker, and gives that.
std::uint32_t take_marker(ByteView& rest) {
  while (true) {
    const std::size_t at = as_text(rest).find('\xff');
    if (at == std::string_view::npos || at + 2 > rest.size()) fail_as_truncated();
    const std::uint32_t found = big_endian(rest.subspan(at, 2));
    rest = rest.subspan(at + (found == padding ? 1 : 2));
    if (found != padding && found != stuffed_byte) return found;
  }
}

ByteView take_content(ByteView& rest) {
  const std::size_t length = rest.size() < 2 ? 0 : big_endian(rest.first(2));
  if (length < 2 || length > rest.size()) fail_as_truncated();
  const ByteView content = rest.subspan(2, length - 2);
  rest = rest.subspan(length);
  return content;
}

ByteView after_start(ByteView file) {
  if (take_marker(file) != marker::start_of_image) fail("damaged JPEG: it has no start marker");
  return file;
}

}  // namespace

Bytes preamble(const Metadata& metadata) {
  Bytes file;
  append_big_endian(file, marker::start_of_image, 2);
  add_segment(file, 0, "JFIF\0"sv, bytes_of("\1\1\0\0\1\0\1\0\0"sv));  // 1.01, square pixels
  if (!metadata.exif.empty() && metadata.exif.size() <= most_exif_bytes) {
    add_segment(file, 1, exif_prefix, metadata.exif);
  }
  add_profile(file, metadata.icc);
  return file;
}

ByteView body_of(ByteView file) {
  for (ByteView rest = after_start(file);; take_content(rest)) {
    const ByteView body = rest;
    const std::uint32_t found = take_marker(rest);
    if (found < first_application || found > last_application) return body;
  }
}

ByteView find_segment(ByteView file, std::uint32_t wanted) {
  for (ByteView rest = after_start(file);;) {
    const std::uint32_t found = take_marker(rest);
    const ByteView content = take_content(rest);
    if (found == wanted) return content;
    if (found == marker::start_of_scan) fail("damaged JPEG: it has no segment {:X}", wanted);
  }
}

void check_scan(ByteView file) {
  ByteView rest(find_segment(file, marker::start_of_scan).end(), file.end());
  std::uint32_t found = take_marker(rest);
  for (unsigned count = 0; found == marker::first_restart + count % 8; ++count) {
    found = take_marker(rest);
  }
  for (; found >= first_application; found = take_marker(rest)) take_content(rest);
  if (found != marker::end_of_image) fail("damaged JPEG: a stray marker {:X} in its scan", found);
}

}  // namespace onepath::codec::jpeg
