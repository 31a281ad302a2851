// Operators that load and run, each with a flaw for `onepath check-plugin` to find.
#include <atomic>
#include <onepath/sdk.hpp>

namespace {

using namespace onepath;

enum class Flaw { counts_threads, counts_calls, skips_an_element, takes_a_name, always_fails };

template <Flaw flaw>
struct Flawed {
  static Declaration declare() {
    constexpr std::array names{"flawed.threads", "flawed.calls", "flawed.gap", "array.mine",
                               "flawed.broken"};
    return {.name = names[static_cast<std::size_t>(flaw)],
            .doc = flaw == Flaw::takes_a_name ? "" : "Make four numbers.",
            .outputs = {{"array", "array"}}};
  }

  static void plan(const Plan& plan) { plan.output().add("data", ONEPATH_INT32, {4}); }

  static void run(const Run& call) {
    if (flaw == Flaw::always_fails) throw Error("not yet written");
    static std::atomic<int> calls;
    auto* numbers = call.output()["data"].as<std::int32_t>();
    std::fill_n(numbers, flaw == Flaw::skips_an_element ? 3 : 4, 0);
    if (flaw == Flaw::counts_threads) numbers[1] = call.threads() / 7;
    if (flaw == Flaw::counts_calls) numbers[2] = ++calls;
  }
};

using Threads = Flawed<Flaw::counts_threads>;
using Calls = Flawed<Flaw::counts_calls>;
using Gap = Flawed<Flaw::skips_an_element>;
using Broken = Flawed<Flaw::always_fails>;
using Name = Flawed<Flaw::takes_a_name>;

ONEPATH_OPERATOR(Threads);
ONEPATH_OPERATOR(Calls);
ONEPATH_OPERATOR(Gap);
ONEPATH_OPERATOR(Broken);
ONEPATH_OPERATOR(Name);

}  // namespace
