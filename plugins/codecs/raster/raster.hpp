// The shape of an image in memory: dense rows, top first, of pixels whose channels lie together.
#pragma once

#include "files/bytes.hpp"
#include "files/number_type.hpp"

namespace onepath::codec {

struct Raster {
  // Once this has not thrown, the sizes below cannot overflow.
  std::size_t bytes() const {
    return checked_product(checked_product(width, height), checked_product(channels, type.size));
  }

  std::size_t pixel_bytes() const { return channels * type.size; }
  std::size_t row_samples() const { return width * channels; }
  std::size_t row_bytes() const { return width * pixel_bytes(); }

  NumberType type;
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 0;
  bool alpha = false;  // the last channel is opacity, by which the colours are not multiplied
};

// Rows in groups of equal size, but for the last.
struct Strips {
  static Strips of_bytes(const Raster& raster, std::size_t bytes) {
    return {raster.height, std::clamp<std::size_t>(bytes / raster.row_bytes(), 1, raster.height)};
  }

  std::size_t count() const { return (height + rows_each - 1) / rows_each; }
  std::size_t top(std::size_t strip) const { return strip * rows_each; }
  std::size_t rows(std::size_t strip) const { return std::min(rows_each, height - top(strip)); }

  std::size_t height;
  std::size_t rows_each;
};

}  // namespace onepath::codec
