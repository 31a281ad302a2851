// The two calls that every part of the backend makes.
#pragma once

#include <onepath/sdk/cuda_status.hpp>

namespace onepath::cuda {

// Only onepath's own threads get here. In the default mode, they could neither allocate nor wait
// while a program that embeds onepath captures a graph of its own.
inline void select(int device) {
  check_cuda(cudaSetDevice(device), "start the device");
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  if (mode == cudaStreamCaptureModeRelaxed)
    check_cuda(cudaThreadExchangeStreamCaptureMode(&mode), "start the device");
}

// Releasing fails only on a device that is already lost, which the job has been told.
inline void ignore(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace onepath::cuda
