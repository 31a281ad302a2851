// What a writer is given: the rows of a cloud, and how to store them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "las/fields.hpp"
#include "las/stored_points.hpp"

namespace onepath::las {

// Dense, raw values, for each row of the cloud.
struct Column {
  std::string name;
  Type type;
  const void* data;
  double scale = 1;  // these are for extra bytes: value = raw * scale + bias
  double bias = 0;
  std::uint32_t count = 1;  // values a point: 2 or 3 for an array, or up to 255 raw bytes
};

// Each row is a point of the source, with the columns laid over it.
//
// A column named as an extra field replaces it. One named as a standard field overwrites it and
// must have its type. The others become new extra bytes, in order.
struct Cloud {
  std::uint64_t count = 0;
  const StoredPoints* source = nullptr;        // null means that its fields are all zero
  const std::uint32_t* source_rows = nullptr;  // for each row, the source's; null for the same
  std::span<const Column> columns;
  std::span<const std::string> omitted;  // source fields: extra ones go, standard ones become zero
  std::optional<std::span<const std::uint32_t>> rows;  // to write, in this order; else all
};

enum class Storage : std::uint8_t { las, laz, copc };

struct WriteOptions {
  Storage storage = Storage::laz;
  // By default the envelope's, raised as far as COPC or a column of colours, near infrared or GPS
  // times needs. A value that does not fit the format is an error.
  std::optional<int> point_format;
  std::optional<int> minor_version;
  std::string wkt;          // replaces GeoTIFF keys if the outline `wants_wkt`
  bool is_crs_new = false;  // LAS 1.4 then gets `wkt` in any point format
};

}  // namespace onepath::las
