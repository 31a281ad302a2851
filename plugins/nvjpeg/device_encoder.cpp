#include "nvjpeg/device_encoder.hpp"

namespace onepath::image {
namespace {

nvjpegChromaSubsampling_t subsampling_of(const codec::Raster& raster,
                                         const codec::Settings& settings) {
  if (raster.channels == 1) return NVJPEG_CSS_GRAY;
  if (settings.chroma_step_x == 1) return NVJPEG_CSS_444;
  return settings.chroma_step_y == 1 ? NVJPEG_CSS_422 : NVJPEG_CSS_420;
}

// The encoder's functions take their stream last.
template <auto create>
constexpr auto on_stream = [](nvjpegHandle_t library, cudaStream_t stream, auto* made) {
  return create(library, made, stream);
};

}  // namespace

DeviceEncoder::DeviceEncoder(const Run& run)
    : library_(run),
      state_(library_.make(on_stream<nvjpegEncoderStateCreate>, nvjpegEncoderStateDestroy,
                           library_.stream())),
      parameters_(library_.make(on_stream<nvjpegEncoderParamsCreate>, nvjpegEncoderParamsDestroy,
                                library_.stream())) {}

void DeviceEncoder::configure(const codec::Raster& raster, const codec::Settings& settings) {
  nvjpegEncoderParams_t parameters = parameters_.get();
  cudaStream_t stream = library_.stream();
  const auto encoding =
      settings.progressive ? NVJPEG_ENCODING_PROGRESSIVE_DCT_HUFFMAN : NVJPEG_ENCODING_BASELINE_DCT;
  library_.check(nvjpegEncoderParamsSetQuality(parameters, settings.quality, stream));
  library_.check(
      nvjpegEncoderParamsSetSamplingFactors(parameters, subsampling_of(raster, settings), stream));
  library_.check(nvjpegEncoderParamsSetEncoding(parameters, encoding, stream));
  // The standard tables lack codes that progressive scans need.
  library_.check(nvjpegEncoderParamsSetOptimizedHuffman(parameters, settings.progressive, stream));
}

std::size_t DeviceEncoder::encode(const std::uint8_t* pixels, const codec::Raster& raster,
                                  const codec::Settings& settings) {
  configure(raster, settings);
  const nvjpegImage_t image = interleaved(pixels, raster);
  const auto width = static_cast<int>(raster.width);
  const auto height = static_cast<int>(raster.height);
  if (raster.channels == 1) {
    library_.check(nvjpegEncodeYUV(library_.handle(), state_.get(), parameters_.get(), &image,
                                   NVJPEG_CSS_GRAY, width, height, library_.stream()));
  } else {
    library_.check(nvjpegEncodeImage(library_.handle(), state_.get(), parameters_.get(), &image,
                                     NVJPEG_INPUT_RGBI, width, height, library_.stream()));
  }
  library_.wait();
  std::size_t size = 0;
  library_.check(nvjpegEncodeRetrieveBitstreamDevice(library_.handle(), state_.get(), nullptr,
                                                     &size, library_.stream()));
  return size;
}

void DeviceEncoder::copy_file(std::uint8_t* to, std::size_t size) {
  library_.check(nvjpegEncodeRetrieveBitstreamDevice(library_.handle(), state_.get(), to, &size,
                                                     library_.stream()));
}

}  // namespace onepath::image
