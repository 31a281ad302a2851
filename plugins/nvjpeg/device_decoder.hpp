// Decodes baseline JPEG on one stream, from compressed bytes alone.
#pragma once

#include "nvjpeg/library.hpp"

namespace onepath::image {

// Its device memory is nvJPEG's own, and is kept from image to image.
class DeviceDecoder {
 public:
  explicit DeviceDecoder(const Run& run);

  // Waits until `pixels`, on the device, are filled.
  void decode(codec::ByteView file, const codec::Raster& raster, std::uint8_t* pixels);

 private:
  struct Engine {
    Engine(const Nvjpeg& library, Owned<nvjpegJpegDecoder_t> made);

    Owned<nvjpegJpegDecoder_t> decoder;
    Owned<nvjpegBufferPinned_t> pinned;
    Owned<nvjpegBufferDevice_t> memory;
    Owned<nvjpegJpegState_t> state;
  };

  Engine& engine_for_parsed();

  Nvjpeg library_;
  Owned<nvjpegJpegStream_t> parsed_;
  Owned<nvjpegDecodeParams_t> parameters_;
  std::optional<Engine> hardware_;  // the JPEG units of some GPUs, which are twice as fast
  std::optional<Engine> kernels_;   // for other GPUs, and for images that those units refuse
};

}  // namespace onepath::image
