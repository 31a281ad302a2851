// Writers that lose time in the ways that the profiler should find.
#include <chrono>
#include <ctime>
#include <thread>

#include "table.hpp"

namespace onepath::test {
namespace {

using namespace std::chrono_literals;

Declaration writer(std::string name, std::string doc, std::vector<std::string> extensions,
                   std::vector<Param> params = {}) {
  return {.name = std::move(name),
          .doc = std::move(doc),
          .role = Role::writer,
          .inputs = {{"table", "table"}},
          .params = std::move(params),
          .extensions = std::move(extensions)};
}

void keep_busy(std::chrono::nanoseconds time) {
  const auto used = [] {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
  };
  const auto end = used() + time;
  while (used() < end) {
  }
}

struct Slow {
  static Declaration declare() {
    return writer("test.slow", "Work hard for .heavy, and wait in a folder named slow-disk.",
                  {"heavy", "light"});
  }

  static void plan(const Plan& plan) {
    plan.input().read("x");
    plan.estimate("cpu", plan.extension() == "heavy" ? 1 : 0.01);
    plan.estimate_format("light", 0.01);
  }

  static void run(const Run& run) {
    run.input()["x"];
    const bool is_heavy = run.extension() == "heavy";
    const bool waits = run.path().parent_path().filename() == "slow-disk";
    run.parallel_for(8, [&](std::size_t) {
      if (is_heavy) keep_busy(150ms);
      if (waits) std::this_thread::sleep_for(150ms);
    });
  }
};

struct Greedy {
  static Declaration declare() {
    return writer("test.greedy", "Plan to read every column, and look only at x.", {"greedy"});
  }

  static void plan(const Plan& plan) {
    for (const std::string& name : plan.input().buffer_names()) plan.input().read(name);
  }

  static void run(const Run& run) { run.set_result("x", *run.input()["x"].as<const double>()); }
};

struct Gate {
  static Declaration declare() {
    return writer(
        "test.gate", "Wait until a folder has a file that is named as the first x.", {"passed"},
        {{.name = "folder", .type = Type::string, .doc = "That folder.", .required = true}});
  }

  static void plan(const Plan& plan) { plan.input().read("x"); }

  static void run(const Run& run) {
    const std::filesystem::path folder = run.param<std::string>("folder");
    const auto x = static_cast<int>(*run.input()["x"].as<const double>());
    while (!exists(folder / std::to_string(x))) {
      run.progress(0);
      std::this_thread::sleep_for(5ms);
    }
  }
};

ONEPATH_OPERATOR(Slow);
ONEPATH_OPERATOR(Greedy);
ONEPATH_OPERATOR(Gate);

}  // namespace
}  // namespace onepath::test
