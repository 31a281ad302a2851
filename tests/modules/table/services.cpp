// Operators that each use one of the host's services, and tell what they saw in their results.
#include <atomic>
#include <chrono>
#include <thread>

#include "table.hpp"

namespace onepath::test {
namespace {

struct PassOn {
  static void plan(const Plan& plan) { plan.output().inherit(plan.input()); }
};

struct Echo : PassOn {
  static Declaration declare() {
    return table_step(
        "test.echo", "Give each parameter back as a result.",
        {{.name = "count",
          .type = Type::integer,
          .doc = "Required.",
          .required = true,
          .minimum = 1,
          .maximum = 9},
         {.name = "size",
          .type = Type::number,
          .doc = "Positive.",
          .minimum = 0,
          .above_minimum = true,
          .excludes = "flag"},
         {.name = "flag", .type = Type::boolean, .doc = "Any.", .default_json = "false"},
         {.name = "label", .type = Type::string, .doc = "Any but 'forbidden'."},
         {.name = "modes",
          .type = Type::string,
          .doc = "Some.",
          .list = true,
          .choices = {"nearest", "linear"}},
         {.name = "shape", .type = Type::json, .doc = "Any."}});
  }

  static void check(const Call& call) {
    if (call.optional_param<std::string>("label") == "forbidden") throw Error("not that label");
  }

  template <class T>
  static void echo(const Run& run, const char* name) {
    if (const auto value = run.optional_param<T>(name)) run.set_result(name, *value);
  }

  static void run(const Run& run) {
    echo<int>(run, "count");
    echo<double>(run, "size");
    echo<bool>(run, "flag");
    echo<std::string>(run, "label");
    echo<std::vector<std::string>>(run, "modes");
    echo<std::string>(run, "shape");
  }
};

struct Index : PassOn {
  struct Built {
    static inline std::atomic<int> alive{0};
    Built() { ++alive; }
    Built(const Built&) = delete;
    Built& operator=(const Built&) = delete;
    ~Built() { --alive; }
  };

  static Declaration declare() {
    return with_dynamic_outputs(table_step("test.index", "Attach an object, unless there is one."));
  }

  static void run(const Run& run) {
    const bool reused = run.input().attachment<Built>("index") != nullptr;
    if (!reused) run.output().attach("index", std::make_unique<Built>());
    run.set_result("reused", reused);
    run.set_result("alive", Built::alive.load());
  }
};

struct Count : PassOn {
  struct Counter {
    explicit Counter(const Run&) {}
    int calls = 0;
  };

  static Declaration declare() {
    return table_step("test.count", "Count its calls on this stream.");
  }
  static void run(const Run& run) {
    run.set_result("calls", ++run.state<Counter>("test.count").calls);
  }
};

struct Scratch {
  static Declaration declare() {
    return table_step("test.scratch", "Reserve three small blocks, and use them and one more.",
                      {{"extra", Type::integer, "The bytes of a block that was not reserved."}});
  }

  static constexpr std::size_t sizes[] = {100, 256, 1};

  static void plan(const Plan& plan) {
    plan.output().inherit(plan.input());
    for (const std::size_t size : sizes) plan.reserve_scratch(size);
  }

  static void run(const Run& run) {
    for (const std::size_t size : sizes) {
      char* block = run.scratch<char>(size);
      if (reinterpret_cast<std::uintptr_t>(block) % 256 != 0) throw Error("it is not aligned");
      std::fill_n(block, size, 0);
    }
    if (const auto extra = run.optional_param<std::size_t>("extra")) run.scratch<char>(*extra);
  }
};

struct Warn : PassOn {
  static Declaration declare() { return table_step("test.warn", "Give a warning."); }
  static void run(const Run& run) { run.warn("mind the gap"); }
};

struct Wait : PassOn {
  static Declaration declare() {
    return table_step("test.wait", "Warn, and wait to be cancelled.",
                      {{"deaf", Type::boolean, "Never look for that.", "false"}});
  }

  static void run(const Run& run) {
    run.warn("waiting");
    for (int tick = 0; tick < 60'000; ++tick) {
      if (!run.param<bool>("deaf")) run.progress(0.5);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    throw Error("nobody cancelled the job");
  }
};

ONEPATH_OPERATOR(Echo);
ONEPATH_OPERATOR(Index);
ONEPATH_OPERATOR(Count);
ONEPATH_OPERATOR(Scratch);
ONEPATH_OPERATOR(Warn);
ONEPATH_OPERATOR(Wait);

}  // namespace
}  // namespace onepath::test
