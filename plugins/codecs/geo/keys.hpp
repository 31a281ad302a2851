// GeoTIFF keys, in which TIFF and LAS files state a CRS.
#pragma once

#include "files/bytes.hpp"
#include "geo/crs.hpp"

namespace onepath::codec {

struct GeoKeys {
  // GDAL reads no more of a definition that is given as text.
  static constexpr std::size_t longest_wkt = 2380;

  // By the EPSG codes of its horizontal and vertical parts, or else by its text. Either may be
  // absent, and the keys are empty if neither will do.
  static GeoKeys for_crs(const Crs& crs, std::string_view wkt);

  // Whether the file's coordinates are those of pixel centres, and not of corners.
  bool pixel_is_point() const;

  Bytes directory;  // 16-bit numbers
  Bytes doubles;
  std::string strings;
};

// `strings` is the record of ASCII parameters. Keys that point outside their record are skipped.
std::optional<Crs> crs_from_geo_keys(ByteView directory, std::string_view strings);

}  // namespace onepath::codec
