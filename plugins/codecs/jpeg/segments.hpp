// The segments that a JPEG file is made of.
#pragma once

#include "raster/metadata.hpp"

namespace onepath::codec::jpeg {

namespace marker {
inline constexpr std::uint32_t baseline_frame = 0xffc0;
inline constexpr std::uint32_t first_restart = 0xffd0;  // of eight, which take turns
inline constexpr std::uint32_t start_of_image = 0xffd8;
inline constexpr std::uint32_t end_of_image = 0xffd9;
inline constexpr std::uint32_t start_of_scan = 0xffda;
}  // namespace marker

inline constexpr std::size_t most_exif_bytes = 65527;

// The start of a file, up to where the tables begin. Metadata that JPEG cannot hold is left out.
Bytes preamble(const Metadata& metadata);

// What follows the preamble of a file.
ByteView body_of(ByteView file);

// The content of the first segment with that marker, up to the first scan. Throws without one.
ByteView find_segment(ByteView file, std::uint32_t wanted);

// Throws unless the one scan of a baseline file has its restart markers in order, and is followed
// by the end of the image. That is what can be checked without decoding it.
void check_scan(ByteView file);

}  // namespace onepath::codec::jpeg
