// stereo.points
#include <cfloat>
#include <onepath/sdk/point_grid.hpp>

#include "camera.hpp"

namespace {

using namespace onepath;

struct Points {
  static Declaration declare() {
    return {.name = "stereo.points",
            .doc = "Make a point of each pixel that has a depth: x to the right, y ahead and z up.",
            .inputs = {{"depth", image::kind}},
            .outputs = {{"points", points::kind}},
            .params = {stereo::focal_param(),
                       {.name = "center",
                        .type = Type::number,
                        .doc = "The principal point's x and y. By default, the image's middle.",
                        .list = true}},
            .dynamic_outputs = true};  // how many points there are depends on the data
  }

  static void check(const Call& call) {
    const auto center = call.optional_param<std::vector<double>>("center");
    if (center && center->size() != 2) throw Error("'center' must be two numbers");
  }

  static void plan(const Plan& plan) {
    const image::Layout layout = stereo::read_map(plan);
    const auto pixels = static_cast<std::size_t>(layout.width * layout.height);
    points::plan_grid(plan, pixels);
    plan.output().add("pixel", ONEPATH_UINT32, {layout.width * layout.height});
    plan.reserve_scratch(3 * pixels * sizeof(double));
    plan.reserve_scratch(fold_scratch_bytes<std::size_t>(pixels));
  }

  static void run(const Run& call) {
    const Buffer input = call.input()[image::pixels_buffer];
    const auto* depth = input.as<const float>();
    const auto width = static_cast<std::size_t>(input.shape()[1]);
    const std::vector<double> center =
        call.optional_param<std::vector<double>>("center").value_or(std::vector{
            static_cast<double>(width - 1) / 2, static_cast<double>(input.shape()[0] - 1) / 2});
    const double center_x = center[0];
    const double center_y = center[1];
    const auto focal = call.param<double>("focal");
    auto* xyz = call.scratch<double>(3 * input.size());
    auto* pixel = call.output()["pixel"].as<std::uint32_t>();

    const std::size_t count = compact(
        call, input.size(),
        [=] ONEPATH_SHARED(std::size_t i) { return depth[i] > 0 && depth[i] <= FLT_MAX; },
        [=] ONEPATH_SHARED(std::size_t i, std::size_t point) {
          const std::size_t row = i / width;
          xyz[3 * point] = (static_cast<double>(i % width) - center_x) * depth[i] / focal;
          xyz[3 * point + 1] = depth[i];
          xyz[3 * point + 2] = (center_y - static_cast<double>(row)) * depth[i] / focal;
          pixel[point] = static_cast<std::uint32_t>(i);
        });
    const auto axis = [xyz](int which) {
      return points::ScaledColumn(xyz + which, ONEPATH_FLOAT64, 3 * sizeof(double));
    };
    points::put_on_grid(call, {axis(0), axis(1), axis(2)}, count);
    for (const std::string& name : call.output().buffer_names()) {
      call.output().trim(name, static_cast<std::int64_t>(count));
    }
  }
};

ONEPATH_OPERATOR(Points);

}  // namespace
