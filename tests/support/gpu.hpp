// Cases that need a GPU. Their program is declared with onepath_add_suite(... GPU).
#pragma once

#include <doctest/doctest.h>

namespace onepath::test {

// Whether the cuda backend is unavailable.
bool gpu_missing();

}  // namespace onepath::test

// Skipped without a GPU, unless ONEPATH_REQUIRE_GPU=1 makes that a failure.
#define GPU_TEST_CASE(name) TEST_CASE((name)*doctest::test_suite("gpu"))
