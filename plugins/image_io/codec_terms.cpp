#include "image_io/codec_terms.hpp"

namespace onepath::image {
namespace {

// In the order of a dtype's code.
constexpr codec::NumberType::Kind kinds[] = {codec::NumberType::signed_integer,
                                             codec::NumberType::unsigned_integer,
                                             codec::NumberType::real};

}  // namespace

Layout layout_of(const codec::Raster& raster) {
  const auto code = std::find(std::begin(kinds), std::end(kinds), raster.type.kind) - kinds;
  return Layout{static_cast<onepath_dtype>(code * 256 + raster.type.size * 8),
                static_cast<std::int64_t>(raster.width), static_cast<std::int64_t>(raster.height),
                static_cast<std::int64_t>(raster.channels)}
      .checked();
}

codec::Raster raster_of(const Value& image) {
  const Layout layout = Layout::of(image);
  const auto code = static_cast<std::size_t>(layout.dtype >> 8);
  if (code >= std::size(kinds) || !image[pixels_buffer].is_dense()) {
    throw Error("an image's pixels must be a dense array of integers or floats");
  }
  return {{kinds[code], size_of(layout.dtype)},
          static_cast<std::size_t>(layout.width),
          static_cast<std::size_t>(layout.height),
          static_cast<std::size_t>(layout.channels),
          has_alpha(image) && layout.channels > 1};
}

codec::Settings settings_of(const Call& call) {
  const auto subsampling = call.param<std::string>("subsampling");
  return {.quality = call.param<int>("quality"),
          .chroma_step_x = subsampling == "4:4:4" ? 1 : 2,
          .chroma_step_y = subsampling == "4:2:0" ? 2 : 1,
          .progressive = call.param<bool>("progressive"),
          .lossless = call.param<bool>("lossless"),
          .level = call.param<int>("level"),
          .compression = call.param<std::string>("compression")};
}

}  // namespace onepath::image
