// Leaves out the suites whose needs this machine does not meet.
#pragma once

#include <string>

namespace onepath::test {

// Before any case runs, `main` calls `obstacle`, and skips the doctest suite if that gives a
// reason. The result serves to make this call from a static initializer.
bool skip_suite_if(const char* suite, std::string (*obstacle)());

}  // namespace onepath::test
