// The other half of the `costly` plugin: its kernel of the flavour "toy".
#include <onepath/sdk.hpp>

namespace {

void run_on_toy(const onepath::Run& run) { run.set_result("kernel", "toy"); }

ONEPATH_KERNEL("test.costly", run_on_toy);

}  // namespace
