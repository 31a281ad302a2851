// TIFF, BigTIFF and GeoTIFF, with libtiff.
#pragma once

#include "raster/decoder.hpp"
#include "raster/encoding.hpp"

namespace onepath::codec::tiff {

inline constexpr std::size_t most_channels = 65535;

inline bool recognizes(ByteView head) {
  using namespace std::string_view_literals;
  const std::string_view magic = as_text(head).substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

std::unique_ptr<Decoder> open(const InputFile& file);
void encode(const Encoding& task, const OutputFile& file);

}  // namespace onepath::codec::tiff
