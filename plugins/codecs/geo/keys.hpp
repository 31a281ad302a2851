// GeoTIFF keys, in which TIFF and LAS files state a CRS.
#pragma once

#include "files/bytes.hpp"
#include "geo/crs.hpp"

namespace onepath::codec {

struct GeoKeys {
  static GeoKeys for_epsg(int code, bool in_degrees);

  // Whether the file's coordinates are those of pixel centres, and not of corners.
  bool pixel_is_point() const;

  Bytes directory;  // 16-bit numbers
  Bytes doubles;
  std::string strings;
};

// `strings` is the record of ASCII parameters. Keys that point outside their record are skipped.
std::optional<Crs> crs_from_geo_keys(ByteView directory, std::string_view strings);

}  // namespace onepath::codec
