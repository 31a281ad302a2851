// Carries a file's metadata through a pipeline: as attributes where steps may change it, and
// otherwise as an attachment.
#pragma once

#include <onepath/sdk/value.hpp>

#include "raster/decoder.hpp"

namespace onepath::image {

// For the image once it is upright.
void set_attributes(const Output& image, const codec::ImageHeader& header);
void attach_metadata(const Output& image, codec::ImageHeader header);

// What is still true of the image.
codec::Metadata metadata_of(const Value& image);

// Whether it has attributes that a .npy file would lose.
bool has_metadata(const Value& image);

}  // namespace onepath::image
