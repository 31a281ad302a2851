// Holds an operator to one answer: again and again, on any number of threads, and on every device.
#pragma once

#include "check/cases.hpp"

namespace onepath::cli {

struct Verdict {
  enum class Status { passed, skipped, failed };

  std::string check;
  Status status;
  std::string detail;
};

std::vector<Verdict> check_behaviour(const core::Operator& op, const core::Registry& registry,
                                     const std::vector<std::string>& files, bool allows_code);

}  // namespace onepath::cli
