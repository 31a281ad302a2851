// An image's metadata as the tags of TIFF, GeoTIFF and GDAL.
#pragma once

#include "raster/decoder.hpp"
#include "tiff/handle.hpp"

namespace onepath::codec::tiff {

void read_metadata(const Handle& tiff, ImageHeader& header);
void write_metadata(const Handle& tiff, const Metadata& metadata);

}  // namespace onepath::codec::tiff
