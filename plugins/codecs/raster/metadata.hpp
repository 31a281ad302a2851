// What an image file holds besides its pixels.
#pragma once

#include "geo/keys.hpp"
#include "geo/transform.hpp"

namespace onepath::codec {

struct Metadata {
  Bytes icc;
  Bytes exif;  // from its TIFF header on
  std::optional<double> nodata;
  std::optional<Geotransform> geotransform;
  GeoKeys geo_keys;
  std::string gdal_items;  // XML, with such things as the scale and the name of each band
  // The third terms of a TIFF's pixel scale and tie point, by which samples become heights.
  double z_scale = 0;
  double z_sample = 0;
  double z_height = 0;
};

}  // namespace onepath::codec
