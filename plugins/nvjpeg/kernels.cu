// The CUDA kernels of image.decode and image.encode.
#include <onepath/sdk/for_each.hpp>
#include <onepath/sdk/registration.hpp>

#include "image_io/codec_terms.hpp"
#include "nvjpeg/device_decoder.hpp"
#include "nvjpeg/device_encoder.hpp"
#include "nvjpeg/work.hpp"

namespace onepath::image {
namespace {

void turn_on_device(const Run& run, const codec::Orientation turn, const std::uint8_t* stored,
                    std::uint8_t* upright) {
  const auto width = static_cast<unsigned>(turn.upright.width);
  const auto channels = static_cast<int>(turn.upright.channels);
  for_each(run, turn.upright.width * turn.upright.height, [=] ONEPATH_SHARED(std::size_t place) {
    const auto pixel = static_cast<unsigned>(place);  // larger images are ruled out
    const std::ptrdiff_t from =
        turn.first + pixel % width * turn.across + pixel / width * turn.down;
    for (int c = 0; c < channels; ++c) upright[place * channels + c] = stored[from * channels + c];
  });
}

void decode(const Run& run) {
  const auto work = Decoding::of(run.input());
  if (!work) return;
  auto* pixels = run.output()[pixels_buffer].as<std::uint8_t>();
  auto* stored = work->is_upright ? pixels : run.scratch<std::uint8_t>(work->stored.bytes());
  run.state<DeviceDecoder>("nvjpeg decoder").decode(work->file, work->stored, stored);
  run.note_upload(work->file.size());
  if (!work->is_upright) turn_on_device(run, work->orientation, stored, pixels);
}

void encode(const Run& run) {
  const auto raster = raster_to_encode(run);
  if (!raster) return;
  auto& encoder = run.state<DeviceEncoder>("nvjpeg encoder");
  const std::size_t size = encoder.encode(run.input()[pixels_buffer].as<const std::uint8_t>(),
                                          *raster, settings_of(run));
  encoder.copy_file(add_encoded(run, size), size);
}

ONEPATH_KERNEL(decoder_operator, decode);
ONEPATH_KERNEL(encoder_operator, encode);

}  // namespace
}  // namespace onepath::image
