// array.sort, array.argsort and array.cumsum
#include "kernels/cumsum.hpp"
#include "kernels/sorting.hpp"
#include "operators/array.hpp"

namespace onepath::array {
namespace {

// Along the parameter "axis", or else through all elements.
Lines lines_in(const Call& call, const Shape& shape) {
  const auto given = call.optional_param<std::int64_t>("axis");
  if (!given) return Lines::along(shape, 0, shape.size());
  const std::size_t axis = numeric::axis_of(*given, shape);
  return Lines::along(shape, axis, axis + 1);
}

View dense_input(const Run& run) {
  const View input = plain_input(run);
  return as_dense(run, input, input.dtype);
}

template <bool gives_places>
struct Sorter {
  static Declaration declare() {
    return declaration(
        gives_places ? "array.argsort" : "array.sort",
        gives_places ? "Give the places that would sort along an axis. Ties keep their order."
                     : "Sort along an axis, with NaN last.",
        {{.name = "axis", .type = Type::integer, .doc = "The axis.", .default_json = "-1"},
         flag_param("descending", "The greatest first.")});
  }

  static void plan(const Plan& plan) {
    const View input = read_plain_input(plan);
    require_order(input);
    reserve_unless_dense(plan, input, input.dtype);
    reserve_sorting(plan, lines_in(plan, input.shape));
    add_result(plan.output(), gives_places ? ONEPATH_INT64 : input.dtype, input.shape);
    estimate_pass(plan, input.size(), 40);
  }

  static void run(const Run& run) {
    const View input = dense_input(run);
    sort_lines(run, input,
               {lines_in(run, input.shape), run.param<bool>("descending"), gives_places},
               result(run));
  }
};

using Sort = Sorter<false>;
using Argsort = Sorter<true>;

struct Cumsum {
  static Declaration declare() {
    return declaration("array.cumsum", "Add up the elements so far, along an axis.",
                       {{.name = "axis",
                         .type = Type::integer,
                         .doc = "The axis. By default the array is flattened."}});
  }

  static void plan(const Plan& plan) {
    const View input = read_plain_input(plan);
    reserve_unless_dense(plan, input, input.dtype);
    reserve_running_totals(plan, lines_in(plan, input.shape));
    const bool is_flat = !plan.optional_param<std::int64_t>("axis");
    add_result(plan.output(), total_type(input.dtype),
               is_flat ? Shape{static_cast<std::int64_t>(input.size())} : input.shape);
    estimate_pass(plan, input.size(), 4);
  }

  static void run(const Run& run) {
    const View input = dense_input(run);
    running_totals(run, input, lines_in(run, input.shape), result(run));
  }
};

ONEPATH_OPERATOR(Sort);
ONEPATH_OPERATOR(Argsort);
ONEPATH_OPERATOR(Cumsum);

}  // namespace
}  // namespace onepath::array
