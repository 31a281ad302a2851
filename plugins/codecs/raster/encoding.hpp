// What the writer of each image format is given.
#pragma once

#include "files/file.hpp"
#include "files/parallel_for.hpp"
#include "raster/metadata.hpp"
#include "raster/raster.hpp"

namespace onepath::codec {

// Each format takes those that mean something to it.
struct Settings {
  int quality = 95;
  int chroma_step_x = 2;  // pixels for each colour sample of a JPEG
  int chroma_step_y = 2;
  bool progressive = false;
  bool lossless = false;
  int level = 1;  // the effort of deflate and zstd, from 0 to 9
  std::string compression = "deflate";
};

// The caller has checked that the format can hold the image. No file's bytes depend on how
// `parallel_for` spreads the work.
struct Encoding {
  ByteView rows(std::size_t top, std::size_t count) const {
    return {pixels + top * raster.row_bytes(), count * raster.row_bytes()};
  }

  Raster raster;
  const std::byte* pixels = nullptr;
  ParallelFor parallel_for;
  Settings settings{};
  Metadata metadata{};
};

}  // namespace onepath::codec
