// array.reduce
#include <array>

#include "kernels/reductions.hpp"
#include "operators/array.hpp"

namespace onepath::array {
namespace {

// In the order of Reduction.
constexpr std::array reduction_names{"sum", "prod",   "mean",   "var", "std", "min",
                                     "max", "argmin", "argmax", "any", "all", "count_nonzero"};

struct Reduce {
  static Declaration declare() {
    return declaration("array.reduce", "Total the elements along some axes.",
                       {choice_param("operation", "As NumPy's function of that name.",
                                     {reduction_names.begin(), reduction_names.end()}),
                        axes_param("axis", "The axes. By default all."),
                        flag_param("keepdims", "Keep those axes, with the size 1."),
                        {.name = "ddof",
                         .type = Type::number,
                         .doc = "var, std: divide by the count less this.",
                         .default_json = "0"}});
  }

  static Reduction reduction_of(const Call& call) {
    const auto* const found =
        std::ranges::find(reduction_names, call.param<std::string>("operation"));
    return static_cast<Reduction>(found - reduction_names.begin());
  }

  static void check(const Call& call) {
    const Reduction reduction = reduction_of(call);
    if (call.param<double>("ddof") != 0 && reduction != Reduction::var &&
        reduction != Reduction::std) {
      throw Error("only 'var' and 'std' have a 'ddof'");
    }
  }

  static onepath_dtype result_type(Reduction reduction, onepath_dtype dtype) {
    const onepath_dtype inexact = numeric::is_inexact(dtype) ? dtype : ONEPATH_FLOAT64;
    switch (reduction) {
      case Reduction::sum:
      case Reduction::prod: return total_type(dtype);
      case Reduction::mean: return inexact;
      case Reduction::var:
      case Reduction::std: return numeric::part_of(inexact);
      case Reduction::min:
      case Reduction::max: return dtype;
      case Reduction::any:
      case Reduction::all: return ONEPATH_BOOL8;
      default: return ONEPATH_INT64;
    }
  }

  static void plan(const Plan& plan) {
    const View input = read_plain_input(plan);
    const Reduction reduction = reduction_of(plan);
    const Axes axes = axes_in(plan, "axis", input.shape);
    const bool compares = reduction >= Reduction::min && reduction <= Reduction::argmax;
    if (compares) require_order(input);
    if (compares && std::ranges::any_of(axes, [&](auto axis) { return input.shape[axis] == 0; })) {
      throw Error(fmt::format("an empty axis of the shape {} has no {}", shape_text(input.shape),
                              plan.param<std::string>("operation")));
    }
    add_result(plan.output(), result_type(reduction, input.dtype),
               reduced_shape(input.shape, axes, plan.param<bool>("keepdims")));
    reserve_reduction(plan, input, axes);
    estimate_pass(plan, input.size(), compares ? 2 : 0.6);
  }

  static void run(const Run& run) {
    const View input = plain_input(run);
    reduce_axes(run, reduction_of(run), input, axes_in(run, "axis", input.shape), result(run),
                run.param<double>("ddof"));
    report_if_single(run, result(run));
  }
};

ONEPATH_OPERATOR(Reduce);

}  // namespace
}  // namespace onepath::array
