// The two calls that every part of the backend makes.
#pragma once

#include <onepath/sdk/cuda_status.hpp>

namespace onepath::cuda {

inline void select(int device) { check_cuda(cudaSetDevice(device), "start the device"); }

// Releasing fails only on a device that is already lost, which the job has been told.
inline void ignore(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace onepath::cuda
