// points.filter
#include <fmt/core.h>
#include <onepath/sdk/point_rows.hpp>
#include <onepath/sdk/registration.hpp>

#include "expr/names.hpp"
#include "expr/path.hpp"

namespace onepath::expr {
namespace {

// The program that sets a flag for each point that meets the step's `where`.
formula::Program condition_of(const Call& call, Workspace& workspace, bool* flags) {
  const Subject cloud = Subject::of(call.input());
  const Names names(workspace, call.stages().back(), {&cloud});
  const Shape rows = call.input()["x"].shape();
  const auto grid_for = [&](const std::optional<Shape>& shape) {
    if (!shape || numeric::broadcast_shape(*shape, rows) == rows) return Shape(rows);
    throw Error(fmt::format("the condition has the shape {}, not one value for each point",
                            array::shape_text(*shape)));
  };
  const auto syntax = formula::Syntax::parse(call.param<std::string>("where"));
  const Term term = translate(syntax, workspace.builder(), names, grid_for).term;
  if (term.im) throw Error("a condition cannot be complex");
  return workspace.finish(rows,
                          {term.cast(ONEPATH_BOOL8).sink(View::dense(flags, ONEPATH_BOOL8, rows))});
}

struct Filter {
  static Declaration declare() {
    return {.name = "points.filter",
            .doc = "Keep the points that meet a condition.",
            .inputs = {{"points", points::kind}},
            .outputs = {{"points", points::kind}},
            .params = {{.name = "where",
                        .type = Type::string,
                        .doc = "A formula of the columns. A point is kept where it is not 0.",
                        .required = true,
                        .formula = true}},
            .dynamic_outputs = true,
            .where = Where::selects};
  }

  static void check(const Call& call) { formula::Syntax::parse(call.param<std::string>("where")); }

  static void plan(const Plan& plan) {
    Workspace workspace;
    const formula::Program program = condition_of(plan, workspace, nullptr);
    workspace.declare(plan, program);
    points::plan_rows(plan, plan.input());
    plan.reserve_scratch(program.size());
    const auto rows = static_cast<double>(program.size());
    plan.estimate("cpu", program.cpu_seconds() + rows * 10e-9);
    plan.estimate("cuda", program.cuda_seconds() + rows * 0.1e-9 + 0.1e-3);
    plan.estimate_startup("cuda", "NVRTC", compile_seconds);
  }

  static void prepare(const Call&) { require_compiler(); }

  static void run(const Run& run) {
    Workspace workspace;
    auto* flags = run.scratch<bool>(points::count(run.input()));
    execute(run, condition_of(run, workspace, flags));
    keep_flagged(run, flags);
  }
};

ONEPATH_OPERATOR(Filter);

}  // namespace
}  // namespace onepath::expr
