// Reads PNG, with libpng. Palettes and transparent colours are expanded, and 16 bits are kept.
#pragma once

#include "raster/decoder.hpp"

namespace onepath::codec::png {

bool recognizes(ByteView head);
std::unique_ptr<Decoder> open(const InputFile& file);

}  // namespace onepath::codec::png
