// points.write
#include <onepath/sdk/points.hpp>

#include "point_io/writing/columns.hpp"
#include "point_io/writing/las_output.hpp"
#include "point_io/writing/table_output.hpp"

namespace onepath::points::writing {
namespace {

struct Write {
  static Declaration declare() {
    std::vector<Param> params{columns_param()};
    for (std::vector<Param> more : {Placement::params(), las_params(), table_writer_params()})
      std::ranges::move(more, std::back_inserter(params));
    std::vector<std::string> extensions{"laz", "las", "copc.laz"};
    std::ranges::move(table_writer_extensions(), std::back_inserter(extensions));
    return {.name = "points.write",
            .doc =
                "Write a LAS, LAZ, COPC, PLY, text or .npy file. In the first three, new columns "
                "become extra bytes.",
            .role = Role::writer,
            .inputs = {{"points", kind}},
            .params = std::move(params),
            .writes_parts = true,
            .extensions = std::move(extensions)};
  }

  static void check(const Call& call) { Placement::check(call); }

  static void plan(const Plan& plan) {
    plan_parts(plan);
    Placement::plan(plan);
    if (const auto format = table_format_of(plan.extension())) {
      plan_table_output(plan, *format);
    } else {
      plan_las_output(plan);
    }
  }

  static void run(const Run& run) {
    const Placement placement(run);
    const std::vector<Part> parts = open_parts(run);
    if (const auto format = table_format_of(run.extension())) {
      write_tables(run, *format, placement, parts);
    } else {
      write_las(run, placement, parts);
    }
  }
};

ONEPATH_OPERATOR(Write);

}  // namespace
}  // namespace onepath::points::writing
