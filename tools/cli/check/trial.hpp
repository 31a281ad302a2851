// Runs a case, and keeps all that it gave.
#pragma once

#include "check/cases.hpp"
#include "errors.hpp"
#include "runtime/runtime.hpp"

namespace onepath::cli {

// It must not outlast its runtime.
struct Outcome {
  core::Values values;
  std::map<std::string, std::string> files;  // their bytes, by name
};

// The plans accepted a case, and then the job failed.
class FailedRun : public Error {
 public:
  using Error::Error;
};

// Throws the job's error.
Outcome run_case(core::Runtime& runtime, const Case& tried);

// The first difference, in words, or nothing. Floats may differ by the tolerance of a declaration.
std::optional<std::string> difference(const Outcome& expected, const Outcome& found,
                                      double tolerance);

}  // namespace onepath::cli
