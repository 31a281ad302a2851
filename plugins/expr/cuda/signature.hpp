// Holds the arguments of a user's kernel to its parameters.
#pragma once

#include "expr/launch.hpp"

namespace onepath::expr {

struct Parameter {
  // Throws unless it can take that argument. A pointer's bytes are those of `view.data()`.
  std::uint64_t bytes_for(const Argument& argument) const;
  bool may_write() const;  // as far as is known

  std::size_t size = 0;  // all that compiled code tells
  std::string type{};    // or, for source code, as the demangler spells it
};

// An empty kernel template. The symbol of its instance for a kernel's type spells out that type.
inline constexpr const char* signature_probe = "onepath_signature";

std::vector<std::string> parameter_types(const std::string& probe_symbol);

}  // namespace onepath::expr
