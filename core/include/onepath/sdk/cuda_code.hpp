// Loads all of a plugin's kernels onto a device. CUDA would load each at its first launch, and that
// wait would count as the step's time.
#pragma once

#include <cuda.h>
#include <onepath/sdk/cuda_status.hpp>
#include <onepath/sdk/registration.hpp>

#include <algorithm>
#include <vector>

namespace onepath::detail {

// A kernel of each source file, by which its others are found.
__attribute__((visibility("hidden"))) inline std::vector<const void*>& anchor_kernels() {
  static std::vector<const void*> kernels;
  return kernels;
}

// Nothing links the driver, which a machine may lack.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  constexpr unsigned version = CUDART_VERSION / 1000 * 1000;  // no driver that runs us is older
  void* function = nullptr;
  check_cuda(cudaGetDriverEntryPointByVersion(name, &function, std::max(version, 12040U),
                                              cudaEnableDefault),
             "find a function of the driver");
  if (function == nullptr || reinterpret_cast<Function*>(function)(arguments...) != CUDA_SUCCESS) {
    throw Error(std::string("CUDA failed in ") + name);
  }
}

inline void load_kernels() {
  for (const void* anchor : anchor_kernels()) {
    cudaFunction_t known = nullptr;
    check_cuda(cudaGetFuncBySymbol(&known, anchor), "load its kernels");
    CUmodule module = nullptr;
    unsigned count = 0;
    call_driver<decltype(cuFuncGetModule)>("cuFuncGetModule", &module, known);
    call_driver<decltype(cuModuleGetFunctionCount)>("cuModuleGetFunctionCount", &count, module);
    std::vector<CUfunction> kernels(count);
    call_driver<decltype(cuModuleEnumerateFunctions)>("cuModuleEnumerateFunctions", kernels.data(),
                                                      count, module);
    for (CUfunction kernel : kernels) call_driver<decltype(cuFuncLoad)>("cuFuncLoad", kernel);
  }
}

static __global__ void anchor_kernel() {}

[[maybe_unused]] static const bool has_anchor = [] {
  anchor_kernels().push_back(reinterpret_cast<const void*>(anchor_kernel));
  ModuleTables::instance().set_code_loader(guarded_function<load_kernels>);
  return true;
}();

}  // namespace onepath::detail
