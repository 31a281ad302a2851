// image.decode, and its CPU kernel.
#include <onepath/sdk/registration.hpp>

#include "image_io/codec_terms.hpp"
#include "jpeg/decoder.hpp"
#include "nvjpeg/work.hpp"

namespace onepath::image {
namespace {

struct Decode {
  static Declaration declare() {
    return {
        .name = decoder_operator,
        .doc = "Decode a JPEG on the job's path. image.read with the codec nvjpeg adds this step.",
        .inputs = {{"image", kind}},
        .outputs = {{"image", kind}}};
  }

  static void plan(const Plan& plan) {
    const Output image = plan.output();
    image.inherit(plan.input());
    const auto work = Decoding::of(plan.input());
    const double bytes = work ? static_cast<double>(work->stored.bytes()) : 0;
    plan.estimate("cpu", bytes * 1.5e-9);
    plan.estimate("cuda", bytes * 0.12e-9);
    if (!work) return;
    image.remove_attribute(undecoded_jpeg);
    layout_of(work->orientation.upright).add_to(image);
    if (!work->is_upright) plan.reserve_scratch(work->stored.bytes());
    rule_out_huge(plan, work->stored);
  }

  static void run(const Run& run) {
    const auto work = Decoding::of(run.input());
    if (!work) return;
    const auto decoder = codec::jpeg::open_bytes(work->file);
    if (decoder->header.raster.bytes() != work->stored.bytes()) {
      throw Error("the file changed while it was being read");
    }
    auto* pixels = static_cast<std::byte*>(run.output()[pixels_buffer].data());
    std::byte* stored = work->is_upright ? pixels : run.scratch<std::byte>(work->stored.bytes());
    decoder->decode(stored, run.codec_threads());
    if (!work->is_upright) turn_upright(work->orientation, stored, pixels, run.codec_threads());
  }
};

ONEPATH_OPERATOR(Decode);

}  // namespace
}  // namespace onepath::image
