// Everything in a LAS file but its points.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "geo/crs.hpp"
#include "las/fields.hpp"

namespace onepath::las {

using Bytes = std::vector<std::byte>;

// A variable-length record (VLR), or an extended one (EVLR), which follows the points.
struct Vlr {
  std::uint16_t reserved = 0;
  std::array<char, 16> user_id{};
  std::uint16_t record_id = 0;
  std::array<char, 32> description{};
  std::shared_ptr<const Bytes> payload;  // null where the reader has left a large one on disk

  static Vlr make(std::string_view user, std::uint16_t id, std::string_view text, Bytes content);

  std::string_view user() const;
  bool is(std::string_view owner, std::uint16_t id) const;
  std::span<const std::byte> bytes() const;  // empty where the payload is not loaded
};

using codec::Crs;

struct Version {
  std::uint8_t major = 1;
  std::uint8_t minor = 4;
};

// Cheap to copy: payloads are shared.
struct Envelope {
  // A fresh LAS 1.4 file with no points and no CRS.
  static Envelope make(int point_format, const std::array<double, 3>& scale,
                       const std::array<double, 3>& offset);

  // The standard fields under laspy's names (but x, y and z in lower case), then the extra bytes in
  // record order. Names are unique: a repeated one gets the suffix _2, _3 and so on.
  std::vector<Field> fields() const;

  // From WKT or GeoTIFF keys. What is malformed is left out of the answer, and never throws.
  Crs crs() const;
  std::string wkt() const;  // empty if the CRS is not stated as WKT, or GeoTIFF keys overrule that

  // Replaces every CRS record. LAS 1.4 gets the WKT. Older versions, or any if `wkt` is empty, get
  // GeoTIFF keys if there is a code, which defaults to the WKT's. With neither there is no CRS.
  void set_crs(std::string_view wkt, std::optional<int> epsg = {}, bool in_degrees = false);

  Version version;
  std::uint8_t point_format = 0;
  std::uint16_t record_length = 0;
  std::array<double, 3> scale{1, 1, 1};
  std::array<double, 3> offset{};

  // As the source file has them. The writer makes its own.
  std::uint64_t point_count = 0;
  std::array<double, 3> min{};  // the header's claim, which some files get wrong
  std::array<double, 3> max{};
  bool compressed = false;
  bool copc = false;
  std::array<char, 32> generating_software{};

  std::uint16_t source_id = 0;
  std::uint16_t global_encoding = 0;
  std::array<std::byte, 16> guid{};
  std::array<char, 32> system_id{};
  std::uint16_t creation_day = 0;
  std::uint16_t creation_year = 0;

  Bytes header_tail;  // user bytes that follow the standard header
  std::vector<Vlr> vlrs;
  std::shared_ptr<const Bytes> padding;      // between the VLRs and the points; null for none
  std::vector<Vlr> evlrs;                    // in LAS 1.3, only embedded waveform data
  std::optional<std::size_t> waveform_evlr;  // which of them the header points to
};

}  // namespace onepath::las
