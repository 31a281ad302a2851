// array.transpose, array.reshape, array.concat, array.cast and array.select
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

struct Cast {
  static Declaration declare() {
    return declaration(
        "array.cast", "Convert the elements as NumPy's astype does. A sparse matrix becomes dense.",
        {numeric::dtype_param("The new type. By default it stays.")});
  }

  static bool is_copied(const Call& call) {
    const Operand input = Operand::of(call);
    return input.sparse || dtype_for(call, input) != input.view.dtype;
  }

  static onepath_dtype dtype_for(const Call& call, const Operand& input) {
    const auto name = call.optional_param<std::string>("dtype");
    return name ? dtype_named(*name) : input.view.dtype;
  }

  static void plan(const Plan& plan) {
    estimate_pass(plan, 0, 0);
    if (!is_copied(plan)) return plan.output().inherit(plan.input());
    const Operand input = Operand::read(plan);
    numeric::require_convertible(input.view.dtype, dtype_for(plan, input));
    add_result(plan.output(), dtype_for(plan, input), input.view.shape);
    if (const auto names = plan.input().attribute<std::vector<std::string>>("columns")) {
      plan.output().set_attribute("columns", *names);
    }
    estimate_pass(plan, input.view.size(), 1);
  }

  static void run(const Run& run) {
    if (is_copied(run)) Operand::of(run).copy_to(run, result(run));
  }
};

struct Select : OnlyViews {
  static Declaration declare() {
    return declaration(
        "array.select", "Take a member of an archive, a field of records, or a named column.",
        {{.name = "key", .type = Type::string, .doc = "Its name.", .required = true}});
  }

  static void plan(const Plan& plan) {
    const Value input = plan.input();
    const auto key = plan.param<std::string>("key");
    if (is_sparse(input)) plain_buffer(input);
    estimate_pass(plan, 0, 0);
    const auto columns = input.attribute<std::vector<std::string>>("columns");
    const std::vector<std::string> names = columns.value_or(input.buffer_names());
    const auto found = std::ranges::find(names, key);
    if (found == names.end()) {
      throw Error(fmt::format("there is no '{}'; the input has {}", key, fmt::join(names, ", ")));
    }
    const std::string buffer = columns ? plain_buffer(input) : key;
    View view = View::of(input[buffer]);
    if (columns) view = view.at(numeric::axis_of(-1, view.shape), found - names.begin());
    add_view(plan.output(), data_buffer, input, buffer, view);
  }
};

ONEPATH_OPERATOR(Transpose);
ONEPATH_OPERATOR(Reshape);
ONEPATH_OPERATOR(Concat);
ONEPATH_OPERATOR(Cast);
ONEPATH_OPERATOR(Select);

}  // namespace
}  // namespace onepath::array
