// One list of the header's fields serves both reading and writing.
#include "las/header.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "las/error.hpp"
#include "las/point_format.hpp"

namespace onepath::las {
namespace {

constexpr std::uint16_t size_1_0 = 227;
constexpr std::uint16_t size_1_3 = 235;
constexpr std::uint16_t size_1_4 = 375;
constexpr std::uint8_t compressed_bit = 0x80;
constexpr std::uint8_t format_bits = 0x3f;  // early LASzip marked compression with 0x40
constexpr std::uint64_t max_legacy_count = std::numeric_limits<std::uint32_t>::max();

// The fields that an Envelope holds in another form, or not at all.
struct Derived {
  std::array<char, 4> magic{};
  std::uint8_t format = 0;
  std::uint32_t legacy_count = 0;
  std::array<std::uint32_t, 5> legacy_by_return{};
  std::array<double, 6> bounds{};  // max x, min x, max y and so on
  std::uint64_t count = 0;
  std::array<std::uint64_t, 15> by_return{};
};

template <class Transfer, class E, class S, class D>
void transfer_fields(Transfer& transfer, E& envelope, S& sections, D& derived) {
  transfer(derived.magic, envelope.source_id, envelope.global_encoding, envelope.guid,
           envelope.version, envelope.system_id, envelope.generating_software,
           envelope.creation_day, envelope.creation_year, sections.vlrs, sections.points,
           sections.vlr_count, derived.format, envelope.record_length, derived.legacy_count,
           derived.legacy_by_return, envelope.scale, envelope.offset, derived.bounds);
  if (envelope.version.minor >= 3 && sections.vlrs >= size_1_3) transfer(sections.waveform);
  if (envelope.version.minor >= 4 && sections.vlrs >= size_1_4) {
    transfer(sections.evlrs, sections.evlr_count, derived.count, derived.by_return);
  }
}

// Writers of LAS 1.4 fill either count, or both.
std::uint64_t point_count(const Derived& derived) {
  if (derived.count == 0) return derived.legacy_count;
  if (derived.legacy_count != 0 && derived.count <= max_legacy_count &&
      derived.legacy_count != derived.count) {
    fail("the header gives two point counts, {} and {}", derived.legacy_count, derived.count);
  }
  return derived.count;
}

void check_sections(const Sections& sections, Version version, std::uint64_t file_size) {
  // Some LAS 1.3 files keep the header of 1.2, which lacks only the waveform offset.
  const std::uint16_t least = version.minor >= 4 ? size_1_4 : size_1_0;
  if (sections.vlrs < least) {
    fail("the header size is {} bytes, but LAS 1.{} needs {}", sections.vlrs, version.minor, least);
  }
  if (sections.points < sections.vlrs) {
    fail("the points start at byte {}, inside the header", sections.points);
  }
  if (sections.points > file_size) {
    fail("truncated: the points start at byte {}, but the file has {}", sections.points, file_size);
  }
}

}  // namespace

std::uint16_t standard_header_size(Version version) {
  if (version.minor >= 4) return size_1_4;
  return version.minor == 3 ? size_1_3 : size_1_0;
}

void check_layout(const Envelope& envelope) {
  if (envelope.version.major != 1 || envelope.version.minor > 4) {
    fail("LAS {}.{} is not supported, only 1.0 to 1.4", envelope.version.major,
         envelope.version.minor);
  }
  const std::uint16_t least = PointFormat::of(envelope.point_format).size;
  if (envelope.record_length < least) {
    fail("the record length is {} bytes, but point format {} needs {}", envelope.record_length,
         envelope.point_format, least);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char name = "xyz"[axis];
    if (envelope.scale[axis] == 0) fail("the {} scale is zero", name);
    if (!std::isfinite(envelope.scale[axis])) fail("the {} scale is not finite", name);
    if (!std::isfinite(envelope.offset[axis])) fail("the {} offset is not finite", name);
    if (!std::isfinite(std::abs(envelope.scale[axis]) * 0x1p31 + std::abs(envelope.offset[axis]))) {
      fail("the {} scale is {}, so large that coordinates overflow", name, envelope.scale[axis]);
    }
  }
}

Sections read_header(const InputFile& file, Envelope& envelope) {
  if (file.size() == 0) fail("the file is empty");
  Bytes bytes = file.read(0, std::min<std::uint64_t>(file.size(), size_1_4));
  if (!as_text(bytes).starts_with(signature))
    fail("not a LAS or LAZ file: it has no LASF signature");
  bytes.resize(size_1_4);

  Sections sections;
  Derived derived;
  Unpacker unpack(bytes);
  transfer_fields(unpack, envelope, sections, derived);
  if (file.size() < std::max(size_1_0, sections.vlrs)) {
    fail("truncated: the file ends inside its header, after {} bytes", file.size());
  }
  envelope.point_format = derived.format & format_bits;
  envelope.compressed = derived.format != envelope.point_format;
  check_layout(envelope);
  check_sections(sections, envelope.version, file.size());

  envelope.point_count = point_count(derived);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    envelope.max[axis] = derived.bounds[2 * axis];
    envelope.min[axis] = derived.bounds[2 * axis + 1];
  }
  const std::uint16_t standard = standard_header_size(envelope.version);
  if (sections.vlrs > standard)
    envelope.header_tail = file.read(standard, sections.vlrs - standard);
  return sections;
}

Bytes pack_header(const Envelope& envelope, const Sections& sections, const Summary& summary) {
  Derived derived{.magic = padded<4>(signature), .format = envelope.point_format};
  if (envelope.compressed) derived.format |= compressed_bit;

  derived.count = summary.count;
  std::copy_n(summary.by_return.begin() + 1, derived.by_return.size(), derived.by_return.begin());
  // LAS 1.4 zeroes the legacy counts of a file that an older reader could not take.
  const bool legacy = !PointFormat::of(envelope.point_format).extended;
  if (envelope.version.minor < 4 || (legacy && summary.count <= max_legacy_count)) {
    derived.legacy_count = static_cast<std::uint32_t>(summary.count);
    std::copy_n(derived.by_return.begin(), derived.legacy_by_return.size(),
                derived.legacy_by_return.begin());
  }

  for (std::size_t axis = 0; axis < 3 && summary.count > 0; ++axis) {
    const double one = summary.min[axis] * envelope.scale[axis] + envelope.offset[axis];
    const double other = summary.max[axis] * envelope.scale[axis] + envelope.offset[axis];
    derived.bounds[2 * axis] = std::max(one, other);  // a negative scale swaps them
    derived.bounds[2 * axis + 1] = std::min(one, other);
  }

  Bytes bytes;
  Packer pack(bytes);
  transfer_fields(pack, envelope, sections, derived);
  pack.append(envelope.header_tail);
  return bytes;
}

}  // namespace onepath::las
