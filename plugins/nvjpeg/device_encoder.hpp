// Encodes JPEG on one stream, into the device's memory.
#pragma once

#include "nvjpeg/library.hpp"
#include "raster/encoding.hpp"

namespace onepath::image {

// Its device memory is nvJPEG's own, and is kept from image to image.
class DeviceEncoder {
 public:
  explicit DeviceEncoder(const Run& run);

  // Waits, and gives the size of the file.
  std::size_t encode(const std::uint8_t* pixels, const codec::Raster& raster,
                     const codec::Settings& settings);
  void copy_file(std::uint8_t* to, std::size_t size);

 private:
  void configure(const codec::Raster& raster, const codec::Settings& settings);

  Nvjpeg library_;
  Owned<nvjpegEncoderState_t> state_;
  Owned<nvjpegEncoderParams_t> parameters_;
};

}  // namespace onepath::image
