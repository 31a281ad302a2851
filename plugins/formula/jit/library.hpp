// Device code that is loaded at run time, and stays for the life of the process.
#pragma once

#include <cuda_runtime_api.h>
#include <onepath/sdk/call.hpp>

#include "formula/jit/compiler.hpp"

namespace onepath::jit {

class Library {
 public:
  // The call that first needs it gets the results "code", which is "compiled" or "cached", and
  // "code_ms".
  static const Library& of_source(const Run& run, const Unit& unit);
  static const Library& of_image(const std::string& image);  // PTX or a cubin

  explicit Library(Binary binary);

  const std::vector<std::string>& symbols() const { return binary_.symbols; }
  const void* kernel(const std::string& symbol) const;  // for cudaLaunchKernel

 private:
  Binary binary_;
  cudaLibrary_t handle_ = nullptr;
};

// As check_cuda, for a call that can refuse what it is given and leave the device unharmed.
void check_request(cudaError_t status, const char* action);

}  // namespace onepath::jit
