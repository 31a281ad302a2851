// Pipelines that try out one operator.
#pragma once

#include <nlohmann/json.hpp>

#include "modules/registry.hpp"

namespace onepath::cli {

struct Case {
  core::Json steps;
  std::string input;  // the job's file, for a reader
  // It is the author's or the user's. Otherwise it is a guess, which the operator may refuse.
  bool is_given = false;
};

// Its example, if it has one. A reader's are those of `files` that it reads, and the others are
// made up from the declaration. Each output ends in an output step.
std::vector<Case> cases_for(const core::Operator& op, const core::Registry& registry,
                            const std::vector<std::string>& files);

}  // namespace onepath::cli
