// array.norm
#include <charconv>
#include <cmath>

#include "kernels/reductions.hpp"
#include "operators/decomposition.hpp"

namespace onepath::array {
namespace {

// What `ord` and `axis` ask for, by the rules of numpy.linalg.norm.
struct NormRequest {
  enum class Kind { of_elements, of_sums, of_singular_values };

  static double order_in(const std::string& text) {
    double order = NAN;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), order);
    if (error == std::errc() && end == text.data() + text.size() && !std::isnan(order))
      return order;
    throw Error(R"('ord' must be a number, "inf", "-inf", "fro" or "nuc")");
  }

  // It is JSON, and so a string has its quotes.
  static std::string name_in(const Call& call) {
    const std::string text = call.optional_param<std::string>("ord").value_or("");
    return text.size() > 2 && text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
  }

  NormRequest(const Call& call, const Shape& shape) : axes(axes_in(call, "axis", shape)) {
    const std::string name = name_in(call);
    const bool is_of_matrices = axes.size() == 2;
    if (name.empty() || (name == "fro" && is_of_matrices)) return;
    if (name == "fro" || name == "nuc") {
      if (!is_of_matrices) {
        throw Error(fmt::format("the norm '{}' takes two axes, not {} of the shape {}", name,
                                axes.size(), shape_text(shape)));
      }
      kind = Kind::of_singular_values;
      p = 1;
      return;
    }
    p = order_in(name);
    if (!is_of_matrices) return;
    if (std::abs(p) != 1 && std::abs(p) != 2 && !std::isinf(p)) {
      throw Error("a matrix has no norm of the order " + name);
    }
    const Axes given =
        numeric::axes_of(call.optional_param<Shape>("axis").value_or(Shape{0, 1}), shape);
    summed = given[std::isinf(p) ? 1 : 0];
    kind = std::abs(p) == 2 ? Kind::of_singular_values : Kind::of_sums;
    p = std::copysign(HUGE_VAL, p);
  }

  Axes axes;
  Kind kind = Kind::of_elements;
  double p = 2;  // of the vector norm that is taken last
  std::size_t summed = 0;
};

struct Norm {
  static Declaration declare() {
    Declaration declared = declaration(
        "array.norm", "Take a vector's or a matrix's norm, as numpy.linalg.norm does.",
        {{.name = "ord",
          .type = Type::json,
          .doc = R"(A number, "inf", "-inf", "fro" or "nuc". By default the root of all squares.)"},
         axes_param("axis", "The axes. Two make a matrix. By default all."),
         flag_param("keepdims", "Keep those axes, with the size 1.")});
    declared.tolerance = library_tolerance;
    return declared;
  }

  static void check(const Call& call) {
    const std::string name = NormRequest::name_in(call);
    if (!name.empty() && name != "fro" && name != "nuc") NormRequest::order_in(name);
  }

  static Operand matrices_of(const View& input, const Axes& axes) {
    return {input.permuted(numeric::order_ending_with(axes, input.rank())), std::nullopt};
  }

  static void plan(const Plan& plan) {
    const View input = read_plain_input(plan);
    const NormRequest request(plan, input.shape);
    const auto is_empty = [&](std::size_t axis) { return input.shape[axis] == 0; };
    if (request.p == -HUGE_VAL && std::ranges::any_of(request.axes, is_empty)) {
      throw Error("an empty axis of the shape " + shape_text(input.shape) + " has no least value");
    }
    const onepath_dtype inexact = numeric::is_inexact(input.dtype) ? input.dtype : ONEPATH_FLOAT64;
    add_result(plan.output(), numeric::part_of(inexact),
               reduced_shape(input.shape, request.axes, plan.param<bool>("keepdims")));
    reserve_reduction(plan, input, request.axes);
    estimate_pass(plan, input.size(), 1.5);
    if (request.kind == NormRequest::Kind::of_singular_values) {
      plan_decomposition(plan, matrices_of(input, request.axes).view, 4);
    }
  }

  static void prepare(const Call& call) {
    const NormRequest request(call, plain_input(call).shape);
    if (request.kind == NormRequest::Kind::of_singular_values) load(Library::solver);
  }

  static void run(const Run& run) {
    View input = plain_input(run);
    const NormRequest request(run, input.shape);
    Axes axes = request.axes;
    if (request.kind == NormRequest::Kind::of_sums) {
      input = norms_of(run, 1, input, {request.summed});
      axes = {request.summed == axes[0] ? axes[1] - 1 : axes[0]};
    } else if (request.kind == NormRequest::Kind::of_singular_values) {
      const Operand matrices = matrices_of(input, axes);
      const SingularShapes shapes(matrices.view, false);
      input = temporary(run, shapes.real, shapes.values);
      decompose_singular(run, matrices, input, nullptr);
      axes = {input.rank() - 1};
    }
    vector_norm(run, request.p, input, axes, result(run));
    report_if_single(run, result(run));
  }
};

ONEPATH_OPERATOR(Norm);

}  // namespace
}  // namespace onepath::array
