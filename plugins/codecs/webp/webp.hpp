// WebP, lossy and lossless, with libwebp.
#pragma once

#include "raster/decoder.hpp"
#include "raster/encoding.hpp"

namespace onepath::codec::webp {

inline constexpr std::size_t most_pixels_a_side = 16383;

bool recognizes(ByteView head);
std::unique_ptr<Decoder> open(const InputFile& file);

// For uint8 with 1 to 4 channels. Grey becomes RGB. libwebp takes the whole image, on one thread.
void encode(const Encoding& task, const OutputFile& file);

}  // namespace onepath::codec::webp
