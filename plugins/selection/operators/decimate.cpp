// points.decimate
#include <onepath/sdk/point_columns.hpp>

#include "kernels/rows.hpp"
#include "operators/cloud.hpp"

namespace onepath::selection {
namespace {

struct Decimate {
  static Declaration declare() {
    Declaration declared =
        cloud_operator("points.decimate", "Keep every nth point.",
                       {{.name = "step",
                         .type = Type::number,
                         .doc = "Keep one point in this many. It may have a fraction.",
                         .default_json = "1",
                         .minimum = 1},
                        {.name = "offset",
                         .type = Type::integer,
                         .doc = "The index of the first point to keep.",
                         .default_json = "0",
                         .minimum = 0},
                        {.name = "limit",
                         .type = Type::integer,
                         .doc = "Keep no point from this index on.",
                         .minimum = 0}});
    declared.dynamic_outputs = true;
    return declared;
  }

  static void plan(const Plan& plan) {
    const std::size_t count = points::count(plan.input());
    points::Ownership::plan(plan.input());
    plan_marks(plan);
    plan.reserve_scratch(decimation_scratch_bytes(count));
    estimate(plan, count, 10);
  }

  static void run(const Run& run) {
    const Decimation decimation{run.param<double>("step"), run.param<std::uint64_t>("offset"),
                                run.optional_param<std::uint64_t>("limit").value_or(UINT64_MAX)};
    keep_marked(run, mark_decimated(run, decimation));
  }
};

ONEPATH_OPERATOR(Decimate);

}  // namespace
}  // namespace onepath::selection
