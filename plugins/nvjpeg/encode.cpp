// image.encode, and its CPU kernel.
#include <onepath/sdk/registration.hpp>

#include "image_io/codec_terms.hpp"
#include "jpeg/encoder.hpp"
#include "jpeg/segments.hpp"
#include "nvjpeg/work.hpp"

namespace onepath::image {
namespace {

struct Encode {
  static Declaration declare() {
    return {
        .name = encoder_operator,
        .doc = "Encode a JPEG on the job's path. image.write with the codec nvjpeg adds this step.",
        .inputs = {{"image", kind}},
        .outputs = {{"image", kind}},
        .dynamic_outputs = true};
  }

  static void plan(const Plan& plan) {
    const Output image = plan.output();
    image.inherit(plan.input());
    if (image.has(encoded_jpeg)) image.remove(encoded_jpeg);  // an earlier writer's
    const auto raster = raster_to_encode(plan);
    const double bytes = raster ? static_cast<double>(raster->bytes()) : 0;
    plan.estimate("cpu", bytes * 1e-9);
    plan.estimate("cuda", bytes * 0.012e-9);
    if (!raster) return;
    plan.input().read(pixels_buffer);
    image.add(encoded_jpeg, ONEPATH_UINT8, {0});  // the kernel replaces it
    rule_out_huge(plan, *raster);
  }

  static void run(const Run& run) {
    const auto raster = raster_to_encode(run);
    if (!raster) return;
    const auto* pixels = static_cast<const std::byte*>(run.input()[pixels_buffer].data());
    codec::Bytes file = codec::jpeg::preamble({});
    codec::jpeg::encode_body({*raster, pixels, run.codec_threads(), settings_of(run)},
                             [&](codec::ByteView more) { codec::append(file, more); });
    std::memcpy(add_encoded(run, file.size()), file.data(), file.size());
  }
};

ONEPATH_OPERATOR(Encode);

}  // namespace
}  // namespace onepath::image
