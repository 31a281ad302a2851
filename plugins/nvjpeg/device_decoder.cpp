#include "nvjpeg/device_decoder.hpp"

namespace onepath::image {

DeviceDecoder::Engine::Engine(const Nvjpeg& library, Owned<nvjpegJpegDecoder_t> made)
    : decoder(std::move(made)),
      pinned(library.make(nvjpegBufferPinnedCreate, nvjpegBufferPinnedDestroy, nullptr)),
      memory(library.make(nvjpegBufferDeviceCreate, nvjpegBufferDeviceDestroy, nullptr)),
      state(library.make(nvjpegDecoderStateCreate, nvjpegJpegStateDestroy, decoder.get())) {
  library.check(nvjpegStateAttachPinnedBuffer(state.get(), pinned.get()));
  library.check(nvjpegStateAttachDeviceBuffer(state.get(), memory.get()));
}

DeviceDecoder::DeviceDecoder(const Run& run)
    : library_(run),
      parsed_(library_.make(nvjpegJpegStreamCreate, nvjpegJpegStreamDestroy)),
      parameters_(library_.make(nvjpegDecodeParamsCreate, nvjpegDecodeParamsDestroy)) {
  nvjpegJpegDecoder_t made = nullptr;
  const nvjpegStatus_t status =
      nvjpegDecoderCreate(library_.handle(), NVJPEG_BACKEND_HARDWARE, &made);
  if (status == NVJPEG_STATUS_SUCCESS) {
    hardware_.emplace(library_, Owned<nvjpegJpegDecoder_t>(made, nvjpegDecoderDestroy));
  } else {
    static_cast<void>(cudaGetLastError());  // or a later launch would be blamed for it
  }
}

DeviceDecoder::Engine& DeviceDecoder::engine_for_parsed() {
  if (hardware_) {
    int objection = 0;
    library_.check(nvjpegDecoderJpegSupported(hardware_->decoder.get(), parsed_.get(),
                                              parameters_.get(), &objection));
    if (objection == 0) return *hardware_;
  }
  if (!kernels_) {
    kernels_.emplace(library_, library_.make(nvjpegDecoderCreate, nvjpegDecoderDestroy,
                                             NVJPEG_BACKEND_GPU_HYBRID));
  }
  return *kernels_;
}

void DeviceDecoder::decode(codec::ByteView file, const codec::Raster& raster,
                           std::uint8_t* pixels) {
  library_.check(nvjpegJpegStreamParse(library_.handle(), codec::octets(file.data()), file.size(),
                                       0, 0, parsed_.get()));
  unsigned width = 0;
  unsigned height = 0;
  library_.check(nvjpegJpegStreamGetFrameDimensions(parsed_.get(), &width, &height));
  if (width != raster.width || height != raster.height) {
    throw Error("damaged JPEG: nvJPEG finds another size in it than libjpeg");
  }
  library_.check(nvjpegDecodeParamsSetOutputFormat(
      parameters_.get(), raster.channels == 1 ? NVJPEG_OUTPUT_Y : NVJPEG_OUTPUT_RGBI));
  const Engine& engine = engine_for_parsed();
  nvjpegImage_t image = interleaved(pixels, raster);
  library_.check(nvjpegDecodeJpeg(library_.handle(), engine.decoder.get(), engine.state.get(),
                                  parsed_.get(), &image, parameters_.get(), library_.stream()));
  library_.wait();  // the next image overwrites the pinned buffer from the host
}

}  // namespace onepath::image
