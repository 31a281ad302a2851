// Writes PNG, by default favouring speed over size.
#pragma once

#include "raster/encoding.hpp"

namespace onepath::codec::png {

// For uint8 or uint16: grey, grey and alpha, RGB or RGBA.
void encode(const Encoding& task, const OutputFile& file);

}  // namespace onepath::codec::png
