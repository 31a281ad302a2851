// Checks a status of the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>
#include <onepath/sdk/status.hpp>

namespace onepath {

inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or a later launch would be blamed for it
  throw Error(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status),
              status == cudaErrorMemoryAllocation ? ONEPATH_OUT_OF_MEMORY : ONEPATH_DEVICE_FAULT);
}

}  // namespace onepath
