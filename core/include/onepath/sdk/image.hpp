// The `image` kind: one buffer, "pixels", of the shape {height, width, channels}, top row first.
//
// Its attributes, each of which may be absent:
//   alpha         The last channel is opacity. The colours are not multiplied by it.
//   nodata        A sample with this value, which may be NaN, is missing.
//   geotransform  Six numbers g, in GDAL's order: the top left corner of the pixel (x, y) lies at
//                 (g0 + x g1 + y g2, g3 + x g4 + y g5).
//   icc           The colour profile that the image was read with still describes its pixels.
// Names that start with '@' belong to a file format.
#pragma once

#include <onepath/sdk/value.hpp>

namespace onepath::image {

inline constexpr const char* kind = "image";
inline constexpr const char* pixels_buffer = "pixels";

// With this, a place in an image fits 32 bits with room to spare.
inline constexpr std::int64_t most_pixels_a_side = std::int64_t{1} << 28;

struct Layout {
  static Layout of(const Value& image) {
    const Buffer pixels = image[pixels_buffer];
    const Shape& shape = pixels.shape();
    if (shape.size() != 3) throw Error("an image's pixels must have three axes");
    return Layout{pixels.dtype(), shape[1], shape[0], shape[2]}.checked();
  }

  Layout checked() const {
    if (std::min({width, height, channels}) < 1 ||
        std::max({width, height, channels}) > most_pixels_a_side) {
      throw Error("an image of " + std::to_string(width) + " x " + std::to_string(height) + " x " +
                  std::to_string(channels) + " is out of range: each must be from 1 to " +
                  std::to_string(most_pixels_a_side));
    }
    return *this;
  }

  void add_to(const Output& image) const {
    image.add(pixels_buffer, checked().dtype, {height, width, channels});
  }

  onepath_dtype dtype;
  std::int64_t width;
  std::int64_t height;
  std::int64_t channels;
};

inline bool has_alpha(const Value& image) { return image.attribute<bool>("alpha").value_or(false); }
inline std::optional<double> nodata(const Value& image) {
  return image.attribute<double>("nodata");
}

}  // namespace onepath::image
