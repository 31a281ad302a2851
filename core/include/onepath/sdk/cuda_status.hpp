// A kernel's CUDA stream, and the check of a status of CUDA's runtime.
#pragma once

#include <cuda_runtime_api.h>
#include <onepath/sdk/call.hpp>

namespace onepath {

inline cudaStream_t cuda_stream(const Run& run) { return static_cast<cudaStream_t>(run.stream()); }

inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or a later launch would be blamed for it
  throw Error(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status),
              status == cudaErrorMemoryAllocation ? ONEPATH_OUT_OF_MEMORY : ONEPATH_DEVICE_FAULT);
}

}  // namespace onepath
