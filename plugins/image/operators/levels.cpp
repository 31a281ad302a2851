// image.normalize and image.threshold
#include "operators/pixel_map.hpp"

namespace onepath::image {
namespace {

struct Normalize : Queued<Normalize> {
  static Declaration declare() {
    return declaration(
        "image.normalize", "Stretch the colours from black to white, or standardize them.",
        {numbers_param("range",
                       "The values that become black and white. By default, the extremes."),
         numbers_param("mean",
                       "Instead, make float32 of (value / white - mean) / std. One, or one for "
                       "each colour. By default 0."),
         numbers_param("std", "Likewise. By default 1.")});
  }

  static bool standardizes(const Call& call) {
    return call.optional_param<std::vector<float>>("mean") ||
           call.optional_param<std::vector<float>>("std");
  }

  static void check(const Call& call) {
    if (given_range(call) && standardizes(call)) throw Error("give 'range', or 'mean' and 'std'");
    for (const float deviation :
         call.optional_param<std::vector<float>>("std").value_or(std::vector<float>())) {
      if (deviation == 0) throw Error("'std' must not be 0");
    }
  }

  static std::vector<float> moments(const Call& call, std::size_t colours) {
    std::vector<float> all;
    for (const auto& [name, usual] : {std::pair("mean", 0.0f), std::pair("std", 1.0f)}) {
      auto given = call.optional_param<std::vector<float>>(name).value_or(std::vector{usual});
      if (given.size() == 1) given.resize(colours, given[0]);
      if (given.size() != colours) {
        throw Error(std::string("'") + name + "' has " + std::to_string(given.size()) +
                    " values, and the image " + std::to_string(colours) + " colours");
      }
      all.insert(all.end(), given.begin(), given.end());
    }
    return all;
  }

  static void plan(const Plan& plan) {
    const Image input = read_input(plan);
    if (!standardizes(plan)) {
      add_output(plan, input.layout(), 3);
      return plan_limits(plan, given_range(plan));
    }
    const Output output =
        add_output(plan, {ONEPATH_FLOAT32, input.x.size, input.y.size, input.channels}, 1);
    output.remove_attribute("icc");
    if (input.declared_nodata) output.set_attribute("nodata", double{NAN});
    plan.reserve_scratch(sizeof(float) * moments(plan, input.colours()).size());
    plan.allow_tiles();
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const float white = white_of(input.dtype);
    if (standardizes(run)) {
      const float* given = queue.constants(run, moments(run, input.colours()));
      return queue_map(run, queue, Standardization{given, input.colours(), white});
    }
    const Limits limits =
        queue_limits(run, queue, given_range(run), {input, input.holes(), 0, input.colours()});
    queue_map(run, queue, Stretching{limits, input.colours(), white});
  }
};

struct Threshold : Queued<Threshold> {
  static Declaration declare() {
    return declaration(
        "image.threshold", "Make each colour sample white if it is above a value, or else 0.",
        {number_param("value", "In the samples' own units. By default, half of white."),
         {"invert", Type::boolean, "Swap white and 0.", "false"}});
  }

  static void plan(const Plan& plan) {
    add_output(plan, read_input(plan).layout(), 0.6);
    plan.allow_tiles();
  }

  static void queue(const Run& run, Queue& queue) {
    const Image input(run.input());
    const float white = white_of(input.dtype);
    const float above = run.param<bool>("invert") ? 0 : white;
    queue_map(run, queue,
              Thresholding{input.colours(), run.optional_param<float>("value").value_or(white / 2),
                           above, white - above});
  }
};

ONEPATH_OPERATOR(Normalize);
ONEPATH_OPERATOR(Threshold);

}  // namespace
}  // namespace onepath::image
