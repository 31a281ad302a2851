// array.cast
#include "operators/operand.hpp"

namespace onepath::array {
namespace {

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

ONEPATH_OPERATOR(Cast);

}  // namespace
}  // namespace onepath::array
