// Translates between the SDK's terms and those of the codecs, which do not know the SDK.
#pragma once

#include <onepath/sdk/call.hpp>
#include <onepath/sdk/image.hpp>

#include "raster/encoding.hpp"

namespace onepath::image {

Layout layout_of(const codec::Raster& raster);
codec::Raster raster_of(const Value& image);

// From the parameters of image.write.
codec::Settings settings_of(const Call& call);

}  // namespace onepath::image
