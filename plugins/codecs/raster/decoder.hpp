// What the reader of each image format provides.
#pragma once

#include <memory>

#include "files/file.hpp"
#include "files/parallel_for.hpp"
#include "raster/metadata.hpp"
#include "raster/raster.hpp"

namespace onepath::codec {

struct ImageHeader {
  Raster raster;        // as stored, before the orientation is applied
  int orientation = 1;  // EXIF's code
  Metadata metadata;
  std::uint64_t least_file_size = 0;  // a shorter file cannot hold that many pixels
  std::vector<std::string> warnings;
};

// Making one reads the header alone. It refers to its file, which must outlive it.
class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // Fills `header.raster.bytes()` bytes, once. The header is what the file claims: the caller must
  // first have refused an image that is empty or too large.
  virtual void decode(std::byte* pixels, const ParallelFor& parallel_for) = 0;

  ImageHeader header;
};

}  // namespace onepath::codec
