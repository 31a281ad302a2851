// Operators that show how jobs share a machine, and how they are cut.
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <numeric>

#include "table.hpp"

namespace onepath::test {
namespace {

// On the host, so that it holds no device. Jobs that are not in flight together never get past it.
struct Meet {
  static Declaration declare() {
    return {
        .name = "test.meet",
        .doc = "Wait until so many jobs have come to this place.",
        .role = Role::writer,
        .inputs = {{"value"}},
        .params = {{.name = "jobs", .type = Type::integer, .doc = "How many.", .required = true}},
        .extensions = {"met"}};
  }

  static void plan(const Plan&) {}

  static void run(const Run& run) {
    static std::mutex mutex;
    static std::condition_variable changed;
    static std::map<std::filesystem::path, int> arrived;
    std::unique_lock lock(mutex);
    const int& here = ++arrived[run.path().parent_path()];
    changed.notify_all();
    if (!changed.wait_for(lock, std::chrono::minutes(1),
                          [&] { return here >= run.param<int>("jobs"); })) {
      throw Error("the others never came");
    }
  }
};

struct Company {
  static Declaration declare() {
    return table_step("test.company", "Tell how many jobs shared the launch. Refuse an x of 13.");
  }

  static void plan(const Plan& plan) {
    plan.input().read("x");
    plan.output().inherit(plan.input());
  }

  static void run(const Run& run) { run_many({&run, 1}); }

  static void run_many(std::span<const Run> runs) {
    for (const Run& run : runs) {
      if (*run.input()["x"].as<const double>() == 13) throw Error("that is unlucky");
      run.set_result("jobs", runs.size());
    }
  }
};

// Its index lists the rows from the last to the first, so that places and rows differ.
struct Window {
  static constexpr const char* index = "test.backwards";

  static Declaration declare() {
    return table_step("table.window", "Set y to the sum of a column over the nearby rows.",
                      {{"from", Type::string, "The column.", R"("x")"},
                       {"rows", Type::integer, "How many to either side.", "2"},
                       {"by", Type::string, "The column that the index is from.", R"("x")"}});
  }

  static void plan(const Plan& plan) {
    const Buffer from = plan.input().read(plan.param<std::string>("from"));
    plan.output().inherit(plan.input());
    plan.output().add("y", ONEPATH_FLOAT64, from.shape());
    plan.reserve_derived(index, plan.input(), {plan.param<std::string>("by").c_str()}, 1);
    plan.allow_chunks(from.size(), index);
  }

  static void run(const Run& run) {
    run.set_result("had_index", run.derived(index).is_filled);
    const Buffer column = run.input()[run.param<std::string>("from")];
    const auto* from = column.as<const double>();
    auto* to = run.output()["y"].as<double>();
    const auto rows = run.param<std::size_t>("rows");
    for (std::size_t i = 0; i < column.size(); ++i) {
      to[i] = std::accumulate(from + i - std::min(i, rows),
                              from + std::min(i + rows + 1, column.size()), 0.0);
    }
  }

  static void order_rows(const Run& run, std::uint64_t* rows) {
    const std::span all(rows, run.input()["x"].size());
    std::iota(all.rbegin(), all.rend(), 0);
  }

  static std::vector<Range> reach(const Run& run, std::span<const Range> wanted) {
    const auto rows = run.param<std::uint64_t>("rows");
    std::vector<Range> wider;
    for (const Range range : wanted) {
      wider.push_back({range.begin - std::min(range.begin, rows),
                       std::min<std::uint64_t>(range.end + rows, run.input()["x"].size())});
    }
    return wider;
  }
};

struct Offset {
  static Declaration declare() {
    return {.name = "table.offset",
            .doc = "Add the last x of a second table to every x.",
            .inputs = {{"table", "table"}, {"amount", "table"}},
            .outputs = {{"table", "table"}}};
  }

  static void plan(const Plan& plan) {
    const Buffer x = plan.input().read("x");
    plan.input(1).read("x");
    plan.output().add("x", ONEPATH_FLOAT64, x.shape());
    plan.allow_chunks(x.size());
  }

  static void run(const Run& run) {
    const Buffer amounts = run.input(1)["x"];
    const double amount = amounts.as<const double>()[amounts.size() - 1];
    const auto* from = run.input()["x"].as<const double>();
    auto* to = run.output()["x"].as<double>();
    for_each(run, run.input()["x"].size(), [=](std::size_t i) { to[i] = from[i] + amount; });
  }
};

ONEPATH_OPERATOR(Meet);
ONEPATH_OPERATOR(Company);
ONEPATH_OPERATOR(Window);
ONEPATH_OPERATOR(Offset);

}  // namespace
}  // namespace onepath::test
