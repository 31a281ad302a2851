// Images as .npy arrays of the shape (height, width) or (height, width, channels).
#pragma once

#include "raster/decoder.hpp"
#include "raster/encoding.hpp"

namespace onepath::codec::npy {

std::unique_ptr<Decoder> open(const InputFile& file);
void encode(const Encoding& task, const OutputFile& file);

}  // namespace onepath::codec::npy
