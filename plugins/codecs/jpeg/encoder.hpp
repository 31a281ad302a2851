// Writes JPEG, with libjpeg-turbo, from uint8 grey or RGB.
#pragma once

#include "files/appender.hpp"
#include "raster/encoding.hpp"

namespace onepath::codec::jpeg {

inline constexpr std::size_t most_pixels_a_side = 65500;

void encode(const Encoding& task, const OutputFile& file);

// The file without its preamble, and so without the task's metadata.
void encode_body(const Encoding& task, const Sink& sink);

}  // namespace onepath::codec::jpeg
