// Reads JPEG, with libjpeg-turbo. CMYK becomes RGB, and 12 bits are stretched to 16.
#pragma once

#include "raster/decoder.hpp"

namespace onepath::codec::jpeg {

bool recognizes(ByteView head);
std::unique_ptr<Decoder> open(const InputFile& file);
std::unique_ptr<Decoder> open_bytes(ByteView file);

// Whether the file is what hardware decodes: one Huffman scan of 8-bit grey or YCbCr, with the
// usual subsampling.
bool is_baseline(const InputFile& file);

}  // namespace onepath::codec::jpeg
