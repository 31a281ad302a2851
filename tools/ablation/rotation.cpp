// bench.rotate: the rotation of image.rotate, by one of three CUDA kernels.
#include <onepath/sdk/image.hpp>
#include <onepath/sdk/registration.hpp>

namespace onepath::bench {
namespace {

struct Rotate {
  static Declaration declare() {
    return {.name = "bench.rotate",
            .doc = "Turn 8-bit RGB pixels by 30 degrees.",
            .inputs = {{"image", image::kind}},
            .outputs = {{"image", image::kind}},
            .params = {{.name = "kernel",
                        .type = Type::string,
                        .doc = "Which one.",
                        .required = true,
                        .choices = {"naive", "coalesced", "shared"}}}};
  }

  static void plan(const Plan& plan) {
    plan.input().read(image::pixels_buffer);
    const image::Layout layout = image::Layout::of(plan.input());
    if (layout.dtype != ONEPATH_UINT8 || layout.channels != 3) throw Error("it takes 8-bit RGB");
    layout.add_to(plan.output());
  }

  static void run(const Run&) { throw Error("it runs only on CUDA"); }
};

ONEPATH_OPERATOR(Rotate);

}  // namespace
}  // namespace onepath::bench
