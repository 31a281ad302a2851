// image.blend
#include "operators/pixel_map.hpp"

namespace onepath::image {
namespace {

struct Blend : Queued<Blend> {
  static Declaration declare() {
    Declaration declared = declaration(
        "image.blend", "Mix two images of one size and type.",
        {choice_param("mode", "'mix' fades to the other; 'over' lays it on top, by its alpha.",
                      {"mix", "over"}, "mix"),
         {.name = "weight",
          .type = Type::number,
          .doc = "Of the other. By default 0.5 for 'mix', and 1 for 'over'.",
          .minimum = 0,
          .maximum = 1}});
    declared.inputs.push_back({"other", kind});
    return declared;
  }

  static std::string in_words(const Image& image) {
    return std::to_string(image.x.size) + " x " + std::to_string(image.y.size) + " with " +
           std::to_string(image.colours()) +
           (image.colours() == 1 ? " colour of " : " colours of ") + name_of(image.dtype);
  }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    const std::string own = in_words(input);
    if (const std::string other = in_words(read_input(plan, 1)); other != own) {
      throw Error("one image is " + own + ", and the other " + other +
                  "; match them with image.resize or image.convert");
    }
    add_output(plan, input.layout(), 1);
    plan.allow_tiles();
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const bool is_over = run.param<std::string>("mode") == "over";
    queue_map(run, queue,
              Blending{.colours = input.colours(),
                       .has_alpha = input.has_alpha,
                       .other_has_alpha = Image(run.input(1)).has_alpha,
                       .is_over = is_over,
                       .weight = run.optional_param<float>("weight").value_or(is_over ? 1 : 0.5f),
                       .white = white_of(input.dtype)});
  }
};

ONEPATH_OPERATOR(Blend);

}  // namespace
}  // namespace onepath::image
