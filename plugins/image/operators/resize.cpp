// image.resize
#include "operators/geometry.hpp"

namespace onepath::image {
namespace {

const Choices resize_filters{"nearest", "area", "linear", "cubic", "lanczos"};

struct Resize : Queued<Resize> {
  struct Axes {
    ResizeAxis across;
    ResizeAxis down;
  };

  static Declaration declare() {
    return declaration(
        "image.resize", "Scale an image, with no aliasing.",
        {pixels_param("width", "Of the result. Alone, it keeps the aspect."),
         pixels_param("height", "Of the result. Alone, it keeps the aspect."),
         {.name = "scale",
          .type = Type::number,
          .doc = "A factor for both, instead.",
          .minimum = 0,
          .above_minimum = true},
         {"fit", Type::boolean,
          "'width' and 'height' are only limits: the aspect is kept, and nothing is enlarged.",
          "false"},
         choice_param("interpolation", "How pixels are mixed.", resize_filters, "linear")});
  }

  static void check(const Call& call) {
    const bool has_size = call.optional_param<int>("width") || call.optional_param<int>("height");
    if (has_size == call.optional_param<double>("scale").has_value()) {
      throw Error("give either 'scale', or one or both of 'width' and 'height'");
    }
  }

  static Axes axes_of(const Call& call, const Image& input) {
    auto width = call.optional_param<double>("width");
    auto height = call.optional_param<double>("height");
    double scale =
        std::min(width.value_or(HUGE_VAL) / input.x.size, height.value_or(HUGE_VAL) / input.y.size);
    if (call.param<bool>("fit")) {
      scale = std::min(scale, 1.0);
      width = height = std::nullopt;
    }
    scale = call.optional_param<double>("scale").value_or(scale);
    const auto axis = [&](int size, std::optional<double> given) {
      const double scaled = std::clamp(std::floor(size * scale + 0.5), 1.0, double{INT32_MAX});
      return ResizeAxis{size, static_cast<int>(given.value_or(scaled)),
                        chosen<ResizeAxis::Filter>(call, "interpolation", resize_filters)};
    };
    return {axis(input.x.size, width), axis(input.y.size, height)};
  }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    const auto [across, down] = axes_of(plan, input);
    const double nanoseconds = 0.3 + 0.05 * (across.step() * down.most_taps() + across.most_taps());
    const Image output(
        add_output(plan, {input.dtype, across.to_size, down.to_size, input.channels}, nanoseconds));
    for (const auto& [axis, places] : {std::pair(across, output.x), std::pair(down, output.y)}) {
      plan.reserve_scratch(sizeof(Reach) * places.count());
      plan.reserve_scratch(sizeof(float) * places.count() * axis.most_taps());
    }
    move_georeferencing(plan, {across.step(), 0, (across.step() - 1) / 2,  //
                               0, down.step(), (down.step() - 1) / 2,      //
                               0, 0, 1});
    plan.allow_tiles();
  }

  static Region source_region(const Call& call, std::size_t, Region region) {
    const auto source = [](const ResizeAxis& axis, Range range) {
      const Reach last = axis.reach(static_cast<int>(range.end - 1));
      return Range{static_cast<std::uint64_t>(axis.reach(static_cast<int>(range.begin)).first),
                   static_cast<std::uint64_t>(last.first + last.count)};
    };
    const auto [across, down] = axes_of(call, Image(call.input()));
    return {source(down, region.rows), source(across, region.columns)};
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const Image output(run.output());
    const auto table = [&run](const ResizeAxis& axis, Stretch places) {
      const std::size_t count = places.count();
      return ResizeTaps{axis, places, run.scratch<Reach>(count),
                        run.scratch<float>(count * axis.most_taps())};
    };
    const auto [across, down] = axes_of(run, input);
    const std::array tables{table(across, output.x), table(down, output.y)};
    queue.add_together<ResizeTaps>(tables);

    Weighting weighting = input.weighting(true);
    if (across.only_picks() && down.only_picks()) weighting.mode = Weighting::Mode::none;
    queue.add(Separable{.from = input,
                        .to = output,
                        .across = {tables[0].weights, tables[0].reaches, across.most_taps()},
                        .down = {tables[1].weights, tables[1].reaches, down.most_taps()},
                        .weighting = weighting,
                        .divisor = 1,
                        .may_overshoot = across.filter >= ResizeAxis::Filter::cubic});
  }
};

ONEPATH_OPERATOR(Resize);

}  // namespace
}  // namespace onepath::image
