// Turns a TIFF's samples into grey, RGB or plain bands, by its photometric interpretation.
#pragma once

#include "raster/decoder.hpp"
#include "tiff/blocks.hpp"

namespace onepath::codec::tiff {

class Colours {
 public:
  // Sets the header's raster to what `convert` gives, and adjusts its metadata to that.
  Colours(const Handle& tiff, const Blocks& blocks, ImageHeader& header);

  // Whether `convert` takes the same memory for the samples and the pixels.
  bool is_in_place() const { return model_ != Model::palette && model_ != Model::cmyk; }

  void convert(std::byte* samples, std::size_t count, std::byte* pixels) const;

 private:
  enum class Model { plain, negative, palette, cmyk };

  void read_palette(const Handle& tiff, ImageHeader& header);
  void look_up(const std::byte* samples, std::size_t count, std::byte* pixels) const;

  Raster samples_;
  Raster pixels_;
  std::size_t bits_;
  Model model_ = Model::plain;
  bool is_premultiplied_ = false;
  Bytes palette_;  // RGBA
};

}  // namespace onepath::codec::tiff
