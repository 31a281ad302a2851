// Leaves out the suites whose needs this machine does not meet.
#pragma once

#include <cstdlib>
#include <string>

namespace onepath::test {

// Under the sanitizers, tests that go through many cases take a part of them.
inline bool is_quick() { return std::getenv("ONEPATH_QUICK_TESTS") != nullptr; }

// Before any case runs, `main` calls `obstacle`, and skips the doctest suite if that gives a
// reason. The result serves to make this call from a static initializer.
bool skip_suite_if(const char* suite, std::string (*obstacle)());

}  // namespace onepath::test
