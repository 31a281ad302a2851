// What one formula makes of each kind of value.
#pragma once

#include "expr/workspace.hpp"

namespace onepath::expr {

struct Request {
  Workspace& workspace;
  const formula::Scope& names;
  formula::Syntax syntax;
  std::optional<onepath_dtype> dtype;
  std::optional<std::string> column;
};

// `subject` is the step's first input.
Subject new_array(const Request& request, Subject subject);
Subject new_image(const Request& request, Subject subject);
Subject with_new_column(const Request& request, Subject subject);

}  // namespace onepath::expr
