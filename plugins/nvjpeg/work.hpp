// What the two companions have to do for an image, as their plans and both paths' kernels see it.
// They pass on an image that is not theirs.
#pragma once

#include <onepath/sdk/call.hpp>

#include "image_io/coded_jpeg.hpp"
#include "raster/orientation.hpp"

namespace onepath::image {

struct Decoding {
  static std::optional<Decoding> of(const Value& image);

  codec::Raster stored;
  codec::Orientation orientation;
  bool is_upright;
  codec::ByteView file;  // empty in a plan
};

// Nothing for other formats, and for an image that JPEG cannot hold, which the writer refuses.
std::optional<codec::Raster> raster_to_encode(const Call& call);

// Gives the output's buffer its size, and returns its memory.
std::uint8_t* add_encoded(const Run& run, std::size_t size);

void rule_out_huge(const Plan& plan, const codec::Raster& raster);

}  // namespace onepath::image
