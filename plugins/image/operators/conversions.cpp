// image.convert and image.grayscale
#include "operators/pixel_map.hpp"

namespace onepath::image {
namespace {

// For an operator that has `channels(const Call&, const Image&)`: 1 to 4, or nothing to keep them.
template <class Operator>
struct Converting : Queued<Operator> {
  static Conversion rule(const Call& call, const Image& input) {
    const std::optional<int> channels = Operator::channels(call, input);
    const onepath_dtype dtype = dtype_of_result(call, input);
    const int colours = channels <= 2 ? 1 : 3;
    return {.from_colours = input.colours(),
            .to_colours = channels ? colours : input.colours(),
            .has_alpha = input.has_alpha,
            .rescales = dtype != input.dtype && call.param<bool>("rescale"),
            .from_white = white_of(input.dtype),
            .to_white = white_of(dtype)};
  }

  static void plan(const Plan& plan) {
    const Image input = read_input_of_any_type(plan);
    const Conversion conversion = rule(plan, input);
    const Layout layout{dtype_of_result(plan, input), input.x.size, input.y.size,
                        Operator::channels(plan, input).value_or(input.channels)};
    if (!is_sample_type(layout.dtype)) read_input(plan);
    if (conversion.from_colours == 2 && Operator::channels(plan, input)) {
      throw Error("two channels without alpha are neither grey nor red, green and blue");
    }
    const Output output = add_output(plan, layout, 2);
    output.set_attribute("alpha", layout.channels > conversion.to_colours);
    if (conversion.to_colours != conversion.from_colours) output.remove_attribute("icc");
    if (input.declared_nodata && layout.dtype != input.dtype) {
      const float value = input.holes_to_write().value;
      output.set_attribute("nodata", nearest_value(layout.dtype, conversion.rescaled(value)));
    }
    plan.allow_tiles();
  }

  static void queue(const Run& run, Queue& queue) {
    queue_map(run, queue, rule(run, Image(run.input())));
  }
};

struct Convert : Converting<Convert> {
  static Declaration declare() {
    return declaration(
        "image.convert", "Change the type of the samples, or the channels.",
        {dtype_param(),
         {"rescale", Type::boolean,
          "White stays white: an integer type's greatest value, or 1. If not, values are kept.",
          "true"},
         integer_param("channels", "1 for grey, 3 for RGB, and one more for alpha.", 1, 4)});
  }

  static std::optional<int> channels(const Call& call, const Image&) {
    return call.optional_param<int>("channels");
  }
};

struct Grayscale : Converting<Grayscale> {
  static Declaration declare() {
    return declaration("image.grayscale", "Mix 0.299 R + 0.587 G + 0.114 B. Alpha stays as it is.");
  }

  static std::optional<int> channels(const Call&, const Image& input) {
    return input.has_alpha ? 2 : 1;
  }
};

ONEPATH_OPERATOR(Convert);
ONEPATH_OPERATOR(Grayscale);

}  // namespace
}  // namespace onepath::image
