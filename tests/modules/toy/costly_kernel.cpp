// The other half of the `costly` plugin: its kernels of the flavour "toy".
#include <onepath/sdk.hpp>

#include "work.h"

namespace {

void run_on_toy(const onepath::Run& run) { run.set_result("kernel", "toy"); }

void add_on_toy(const onepath::Run& run) {
  const onepath::Buffer x = run.input()["x"];
  const auto amount = run.param<double>("amount");
  if (amount == 0) run.warn("it adds nothing");
  static_cast<onepath_toy_stream*>(run.stream())
      ->queue({x.as<double>(), run.output()["x"].as<double>(), x.size(), amount});
}

ONEPATH_KERNEL("test.costly", run_on_toy);
ONEPATH_KERNEL("test.add", add_on_toy);

}  // namespace
