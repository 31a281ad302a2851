// Makes a file's EXIF block fit to go with the upright, edited image.
#pragma once

#include "raster/decoder.hpp"

namespace onepath::codec {

inline constexpr std::string_view exif_prefix{"Exif\0\0", 6};

// Moves the block's orientation to the header, and keeps the block with an orientation of 1. The
// thumbnail is erased: it would show the picture before it was turned, cropped or pixelated. A
// damaged block gives what can be found in it, since the pixels do not depend on it.
void adopt_exif(ImageHeader& header, ByteView block);

}  // namespace onepath::codec
