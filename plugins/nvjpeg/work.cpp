#include "nvjpeg/work.hpp"

#include "image_io/codec_terms.hpp"
#include "jpeg/encoder.hpp"

namespace onepath::image {

std::optional<Decoding> Decoding::of(const Value& image) {
  const auto layout = image.attribute<std::vector<std::size_t>>(undecoded_jpeg);
  if (!layout) return std::nullopt;
  const codec::Raster stored{codec::uint8, layout->at(0), layout->at(1), layout->at(2)};
  const auto code = static_cast<int>(layout->at(3));
  const auto* file = image.attachment<UndecodedJpeg>(undecoded_jpeg);
  return Decoding{stored,
                  {stored, code},
                  code == 1,
                  file != nullptr ? codec::ByteView(file->bytes, file->size) : codec::ByteView()};
}

std::optional<codec::Raster> raster_to_encode(const Call& call) {
  if (!asks_for_nvjpeg(call) || !is_jpeg_extension(call.extension())) return std::nullopt;
  const codec::Raster raster = raster_of(call.input());
  const bool fits = raster.type == codec::uint8 && (raster.channels == 1 || raster.channels == 3) &&
                    std::max(raster.width, raster.height) <= codec::jpeg::most_pixels_a_side;
  return fits ? std::optional(raster) : std::nullopt;
}

std::uint8_t* add_encoded(const Run& run, std::size_t size) {
  run.output().add(encoded_jpeg, ONEPATH_UINT8, {static_cast<std::int64_t>(size)});
  return run.output()[encoded_jpeg].as<std::uint8_t>();
}

// nvJPEG's sizes are 32-bit numbers, and it states no limit of its own.
void rule_out_huge(const Plan& plan, const codec::Raster& raster) {
  if (raster.width * raster.height > std::size_t{1} << 28) {
    plan.rule_out("cuda", "nvJPEG is used up to 268 M pixels; leave 'codec' out");
  }
}

}  // namespace onepath::image
