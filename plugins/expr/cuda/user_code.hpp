// The code of a `kernel` step.
#pragma once

#include "expr/cuda/signature.hpp"
#include "formula/jit/compiler.hpp"

namespace onepath::expr {

struct UserKernel {
  static UserKernel load(const Run& run);

  const void* function;
  std::vector<Parameter> parameters;
};

// Its kernels are the entry, and the probe of the entry's signature.
jit::Unit user_unit(const std::filesystem::path& file, std::string source, const std::string& entry,
                    std::vector<std::string> options);

}  // namespace onepath::expr
