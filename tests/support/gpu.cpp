#include "support/gpu.hpp"

#include <cstdlib>
#include <string_view>

#include "errors.hpp"
#include "modules/registry.hpp"
#include "support/skipping.hpp"

namespace onepath::test {
namespace {

// Empty if there is one.
const std::string& why_no_gpu() {
  static const std::string reason = []() -> std::string {
    try {
      core::Registry().backend_named("cuda").require_device(0);
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  }();
  return reason;
}

std::string obstacle() {
  const char* required = std::getenv("ONEPATH_REQUIRE_GPU");
  return required != nullptr && std::string_view(required) == "1" ? "" : why_no_gpu();
}

[[maybe_unused]] const bool registered = skip_suite_if("gpu", obstacle);

}  // namespace

bool gpu_missing() { return !why_no_gpu().empty(); }

GPU_TEST_CASE("there is a GPU") { REQUIRE_MESSAGE(!gpu_missing(), why_no_gpu()); }

}  // namespace onepath::test
