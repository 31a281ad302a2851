// stereo.depth
#include <cmath>

#include "camera.hpp"

namespace {

using namespace onepath;

struct Depth {
  static Declaration declare() {
    return {.name = "stereo.depth",
            .doc = "Turn disparities into distances along the left camera's axis.",
            .inputs = {{"disparity", image::kind}},
            .outputs = {{"depth", image::kind}},
            .params = {stereo::focal_param(),
                       stereo::positive_param("baseline", "From one camera to the other."),
                       {.name = "offset",
                        .type = Type::number,
                        .doc = "The right camera's principal point less the left one's, in x.",
                        .default_json = "0"}}};
  }

  static void plan(const Plan& plan) {
    stereo::read_map(plan).add_to(plan.output());
    plan.output().set_attribute("nodata", double{NAN});
  }

  static void run(const Run& call) {
    const Buffer input = call.input()[image::pixels_buffer];
    const auto* disparity = input.as<const float>();
    auto* depth = call.output()[image::pixels_buffer].as<float>();
    const double product = call.param<double>("focal") * call.param<double>("baseline");
    const auto offset = call.param<double>("offset");
    for_each(call, input.size(), [=] ONEPATH_SHARED(std::size_t i) {
      const double shift = disparity[i] + offset;
      depth[i] = shift > 0 ? static_cast<float>(product / shift) : NAN;
    });
  }
};

ONEPATH_OPERATOR(Depth);

}  // namespace
