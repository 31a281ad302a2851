// Cases that need public files. Their program is declared with onepath_add_suite(... DATA).
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

#include "support/skipping.hpp"

namespace onepath::test {

// The folder that ONEPATH_TEST_DATA names, or an empty path.
inline std::filesystem::path data_folder() {
  const char* folder = std::getenv("ONEPATH_TEST_DATA");
  return folder == nullptr ? "" : folder;
}

inline const bool data_suite_registered = skip_suite_if("data", [] {
  return std::string(data_folder().empty() ? "ONEPATH_TEST_DATA is not set" : "");
});

}  // namespace onepath::test

// Skipped unless ONEPATH_TEST_DATA is set.
#define DATA_TEST_CASE(name) TEST_CASE((name)*doctest::test_suite("data"))
