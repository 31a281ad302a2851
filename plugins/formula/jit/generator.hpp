// Writes a program as one CUDA kernel. No text of the formula gets into the source.
#pragma once

#include "formula/jit/compiler.hpp"
#include "formula/program.hpp"

namespace onepath::formula {

struct GeneratedKernel {
  static constexpr const char* entry = "formula";
  static constexpr unsigned threads = 256;

  jit::Unit unit;                    // the same for any sizes, addresses and constants
  std::vector<std::uint64_t> words;  // its one argument
  std::size_t blocks;
};

// The kernel lowers `*first_failed` to the number of each check that fails. The program's grid is
// not empty.
GeneratedKernel generate_kernel(const Program& program, const unsigned* first_failed);

}  // namespace onepath::formula
