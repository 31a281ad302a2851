// array.concat
#include "operators/stacks.hpp"

namespace onepath::array {
namespace {

struct Concat {
  static Declaration declare() {
    Declaration declared = declaration(
        "array.concat", "Join arrays along an axis.",
        {{.name = "axis", .type = Type::integer, .doc = "The axis.", .default_json = "0"},
         flag_param("stack", "The axis is a new one, as in numpy.stack.")},
        {"arrays"});
    declared.inputs[0].repeated = true;
    return declared;
  }

  // The axis, and each input with it.
  static std::pair<std::size_t, std::vector<View>> parts_of(const Call& call) {
    const bool stacks = call.param<bool>("stack");
    const View first = plain_input(call);
    const std::size_t axis = numeric::axis_of(call.param<std::int64_t>("axis"),
                                              stacks ? joined(first.shape, {1}) : first.shape);
    std::vector<View> parts;
    for (std::size_t i = 0; i < call.input_count(); ++i) {
      const View part = plain_input(call, i);
      Shape allowed = first.shape;
      if (!stacks && part.rank() == first.rank()) allowed[axis] = part.shape[axis];
      if (part.shape != allowed) {
        throw Error(fmt::format("the shapes {} and {} cannot be {} along the axis {}",
                                shape_text(first.shape), shape_text(part.shape),
                                stacks ? "stacked" : "joined", axis));
      }
      parts.push_back(stacks ? part.with_new_axis(axis) : part);
    }
    return {axis, parts};
  }

  static void plan(const Plan& plan) {
    const auto [axis, parts] = parts_of(plan);
    Shape shape = parts[0].shape;
    std::vector<onepath_dtype> dtypes;
    shape[axis] = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      dtypes.push_back(read_plain_input(plan, i).dtype);
      shape[axis] += parts[i].shape[axis];
      numeric::size_of_shape(shape);
    }
    add_result(plan.output(), common_type(dtypes), shape);
    estimate_pass(plan, numeric::size_of_shape(shape), 1);
  }

  static void run(const Run& run) {
    const auto [axis, parts] = parts_of(run);
    std::int64_t start = 0;
    for (const View& part : parts) {
      copy(run, part, result(run).narrowed(axis, start, part.shape[axis]));
      start += part.shape[axis];
    }
  }
};

ONEPATH_OPERATOR(Concat);

}  // namespace
}  // namespace onepath::array
