// array.transpose and array.reshape
#include "operators/operand.hpp"

namespace onepath::array {
namespace {

struct Transpose : OnlyViews {
  static Declaration declare() {
    return declaration("array.transpose", "Reorder the axes, without a copy.",
                       {axes_param("axes",
                                   "The input's axis for each of the result's. By default "
                                   "they are reversed.")});
  }

  static void plan(const Plan& plan) {
    const Operand input = Operand::of(plan);
    Axes order = numeric::order_ending_with({}, input.view.rank());
    std::ranges::reverse(order);
    if (const auto given = plan.optional_param<Shape>("axes")) {
      order = numeric::axes_of(*given, input.view.shape);
    }
    if (order.size() != input.view.rank()) {
      throw Error(fmt::format("'axes' names {} of the axes of the shape {}, and must name all",
                              order.size(), input.shape_text()));
    }
    estimate_pass(plan, 0, 0);
    const View turned = input.view.permuted(order);
    if (!input.sparse) {
      return add_view(plan.output(), data_buffer, plan.input(), plain_buffer(plan.input()), turned);
    }
    plan.output().inherit(plan.input());
    plan.output().set_attribute("shape", turned.shape);
    plan.output().set_attribute("sparse",
                                input.sparse->is_by_rows == (order[0] == 0) ? "csr" : "csc");
  }
};

struct Reshape {
  static Declaration declare() {
    return declaration("array.reshape",
                       "Give the elements another shape, in row-major order. It copies only if the "
                       "strides make it.",
                       {{.name = "shape",
                         .type = Type::integer,
                         .doc = "The new sizes. One may be -1, for whatever is left.",
                         .required = true,
                         .list = true,
                         .minimum = -1}});
  }

  static void check(const Call& call) {
    if (std::ranges::count(call.param<Shape>("shape"), -1) > 1) {
      throw Error("only one size of 'shape' can be -1");
    }
  }

  static Shape shape_for(const Call& call, const View& input) {
    const auto given = call.param<Shape>("shape");
    Shape shape = given;
    const auto free = std::ranges::find(shape, -1);
    if (free != shape.end()) *free = 1;
    const std::size_t fixed = numeric::size_of_shape(shape);
    if (free != shape.end() && fixed > 0) *free = static_cast<std::int64_t>(input.size() / fixed);
    if (numeric::size_of_shape(shape) != input.size() || (free != shape.end() && fixed == 0)) {
      throw Error(
          fmt::format("the shape {} cannot become {}", shape_text(input.shape), shape_text(given)));
    }
    return shape;
  }

  static void plan(const Plan& plan) {
    const View input = plain_input(plan);
    const Shape shape = shape_for(plan, input);
    const std::optional<View> view = input.reshaped(shape);
    estimate_pass(plan, view ? 0 : input.size(), 2);
    if (view) {
      return add_view(plan.output(), data_buffer, plan.input(), plain_buffer(plan.input()), *view);
    }
    add_result(plan.output(), read_plain_input(plan).dtype, shape);
  }

  static void run(const Run& run) {
    const View input = plain_input(run);
    const View out = result(run);
    if (!input.reshaped(out.shape))
      copy(run, input, View::dense(out.data(), out.dtype, input.shape));
  }
};

ONEPATH_OPERATOR(Transpose);
ONEPATH_OPERATOR(Reshape);

}  // namespace
}  // namespace onepath::array
