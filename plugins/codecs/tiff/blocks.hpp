// Reads the samples of a TIFF's strips or tiles, whatever they mean.
#pragma once

#include "raster/raster.hpp"
#include "tiff/handle.hpp"

namespace onepath::codec::tiff {

// A strip is a block as wide as the image. A band is a row of blocks.
struct Blocks {
  explicit Blocks(const Handle& tiff);

  // Fills the rows of that band, as `samples` describes them.
  void read_band(const Handle& tiff, const InputFile& file, std::size_t band, std::byte* out) const;

  Raster samples;    // each widened to a whole type, with the channels of a pixel together
  std::size_t bits;  // of a sample in the file
  std::size_t planes;
  bool is_tiled;
  std::size_t width;
  Strips bands{};
  double missing = 0;  // fills the blocks that a file leaves out, as GDAL does if all is nodata
};

}  // namespace onepath::codec::tiff
