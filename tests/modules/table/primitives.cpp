// One operator for each of reduce, scan, compact and sort, for the CPU and for CUDA.
#include <onepath/sdk/sort.hpp>

#include "table.hpp"

namespace onepath::test {
namespace {

struct Plus {
  ONEPATH_SHARED double operator()(double a, double b) const { return a + b; }
};

// Associative and not commutative, so it shows whether items are combined in their order.
struct LastNonzero {
  ONEPATH_SHARED double operator()(double a, double b) const { return b != 0 ? b : a; }
};

struct Item {
  const double* x;
  ONEPATH_SHARED double operator()(std::size_t i) const { return x[i]; }
};

struct Reduce {
  static Declaration declare() {
    return table_step("table.reduce", "Find the sum and the last nonzero item of x.");
  }

  static void plan(const Plan& plan) {
    plan.output().inherit(plan.input());
    plan.reserve_scratch(2 * fold_scratch_bytes<double>(plan.input().read("x").size()));
  }

  static void run(const Run& call) {
    const Buffer x = call.input()["x"];
    const Item item{x.as<const double>()};
    call.set_result("sum", call.read_back(reduce(call, x.size(), 0.0, item, Plus())));
    call.set_result("last", call.read_back(reduce(call, x.size(), 0.0, item, LastNonzero())));
  }
};

struct Scan {
  static Declaration declare() {
    return table_step("table.scan", "Add the sum and the last nonzero item of the rows before.");
  }

  static void plan(const Plan& plan) {
    const Buffer x = plan.input().read("x");
    plan.output().add("sum", ONEPATH_FLOAT64, x.shape());
    plan.output().add("last", ONEPATH_FLOAT64, x.shape());
    plan.reserve_scratch(2 * fold_scratch_bytes<double>(x.size()));
  }

  static void run(const Run& call) {
    const Buffer x = call.input()["x"];
    const Item item{x.as<const double>()};
    auto* sums = call.output()["sum"].as<double>();
    auto* lasts = call.output()["last"].as<double>();
    scan(call, x.size(), 0.0, item, Plus(),
         [=] ONEPATH_SHARED(std::size_t i, double sum) { sums[i] = sum; });
    scan(call, x.size(), 0.0, item, LastNonzero(),
         [=] ONEPATH_SHARED(std::size_t i, double last) { lasts[i] = last; });
  }
};

struct Compact {
  static Declaration declare() {
    return with_dynamic_outputs(table_step("table.compact", "Keep the positive items of x."));
  }

  static void plan(const Plan& plan) {
    const Buffer x = plan.input().read("x");
    plan.output().add("x", ONEPATH_FLOAT64, x.shape());
    plan.output().set_attribute("x", "unit", "metre");
    plan.reserve_scratch(fold_scratch_bytes<std::size_t>(x.size()));
  }

  static void run(const Run& call) {
    const Buffer x = call.input()["x"];
    const auto* from = x.as<const double>();
    auto* to = call.output()["x"].as<double>();
    const std::size_t kept = compact(
        call, x.size(), [=] ONEPATH_SHARED(std::size_t i) { return from[i] > 0; },
        [=] ONEPATH_SHARED(std::size_t i, std::size_t rank) { to[rank] = from[i]; });
    call.output().trim("x", static_cast<std::int64_t>(kept));
    call.set_result("unit", call.output()["x"].attribute<std::string>("unit").value_or("lost"));
  }
};

struct Sort {
  static Declaration declare() {
    return table_step("table.sort", "Sort x, whose items are whole numbers below 2^52.");
  }

  static void plan(const Plan& plan) {
    const Buffer x = plan.input().read("x");
    plan.output().add("x", ONEPATH_FLOAT64, x.shape());
    plan.output().add("row", ONEPATH_UINT32, x.shape());
    plan.reserve_scratch(x.size() * 24 + sort_scratch_bytes(x.size()));
  }

  static void run(const Run& call) {
    const std::size_t count = call.input()["x"].size();
    const auto* x = call.input()["x"].as<const double>();
    auto* keys = call.scratch<std::uint64_t>(count);
    auto* spare_keys = call.scratch<std::uint64_t>(count);
    auto* rows = call.scratch<std::uint32_t>(count);
    auto* spare_rows = call.scratch<std::uint32_t>(count);
    for_each(call, count, [=] ONEPATH_SHARED(std::size_t i) {
      keys[i] = static_cast<std::uint64_t>(x[i]);
      rows[i] = static_cast<std::uint32_t>(i);
    });
    sort(call, count, 52, keys, spare_keys, rows, spare_rows);
    auto* sorted = call.output()["x"].as<double>();
    auto* sources = call.output()["row"].as<std::uint32_t>();
    for_each(call, count, [=] ONEPATH_SHARED(std::size_t i) {
      sorted[i] = static_cast<double>(keys[i]);
      sources[i] = rows[i];
    });
  }
};

ONEPATH_OPERATOR(Reduce);
ONEPATH_OPERATOR(Scan);
ONEPATH_OPERATOR(Compact);
ONEPATH_OPERATOR(Sort);

}  // namespace
}  // namespace onepath::test
