// A whole operator, for the CPU and for CUDA.
#include <onepath/sdk.hpp>

namespace {

using namespace onepath;

struct Scale {
  static Declaration declare() {
    return {
        .name = "table.scale",
        .doc = "Multiply a float64 column by a factor.",
        .inputs = {{"table", "table"}},
        .outputs = {{"table", "table"}},
        .params = {
            {.name = "from",
             .type = Type::string,
             .doc = "The column to read.",
             .default_json = R"("x")"},
            {.name = "to",
             .type = Type::string,
             .doc = "The column to add or replace.",
             .default_json = R"("x")"},
            {.name = "factor", .type = Type::number, .doc = "The factor.", .default_json = "2"}}};
  }

  static void plan(const Plan& plan) {
    const Buffer from = plan.input().read(plan.param<std::string>("from"));
    plan.output().inherit(plan.input());
    plan.output().add(plan.param<std::string>("to"), ONEPATH_FLOAT64, from.shape());
    plan.allow_chunks(from.size());
  }

  // Not `const Run& run`: nvcc names a shared lambda after its function, which that would hide.
  static void run(const Run& call) {
    const Buffer column = call.input()[call.param<std::string>("from")];
    const auto* from = column.as<const double>();
    auto* to = call.output()[call.param<std::string>("to")].as<double>();
    const auto factor = call.param<double>("factor");
    for_each(call, column.size(), [=] ONEPATH_SHARED(std::size_t i) { to[i] = from[i] * factor; });
  }
};

ONEPATH_OPERATOR(Scale);

}  // namespace
