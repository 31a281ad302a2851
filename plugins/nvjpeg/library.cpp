#include "nvjpeg/library.hpp"

#include <map>
#include <mutex>
#include <onepath/sdk/cuda_status.hpp>

namespace onepath::image {

Nvjpeg::Nvjpeg(const Run& run) : stream_(cuda_stream(run)) {
  static std::mutex mutex;
  static std::map<int, std::weak_ptr<nvjpegHandle>> handles;
  int device = 0;
  check_cuda(cudaGetDevice(&device), "name the current device");
  const std::lock_guard lock(mutex);
  handle_ = handles[device].lock();
  if (handle_) return;
  // With interpolation, colours are as close to libjpeg's as nvJPEG gets.
  const unsigned flags = NVJPEG_FLAGS_UPSAMPLING_WITH_INTERPOLATION;
  nvjpegHandle_t made = nullptr;
  check(nvjpegCreateEx(NVJPEG_BACKEND_DEFAULT, nullptr, nullptr, flags, &made));
  handle_.reset(made, nvjpegDestroy);
  handles[device] = handle_;
}

void Nvjpeg::wait() const { check_cuda(cudaStreamSynchronize(stream_), "run nvJPEG"); }

// Only CUDA's own status can tell a fault of the device, which retires it, from a bad file.
void Nvjpeg::check(nvjpegStatus_t status) const {
  if (status == NVJPEG_STATUS_SUCCESS) return;
  static_cast<void>(cudaGetLastError());  // or a later launch would be blamed for it
  wait();
  const std::string code = " (status " + std::to_string(status) + ")";
  switch (status) {
    case NVJPEG_STATUS_ALLOCATOR_FAILURE:
      throw Error("nvJPEG is out of memory", ONEPATH_OUT_OF_MEMORY);
    case NVJPEG_STATUS_BAD_JPEG:
    case NVJPEG_STATUS_INCOMPLETE_BITSTREAM: throw Error("damaged JPEG: nvJPEG refuses it" + code);
    default:
      throw Error("nvJPEG cannot do this image" + code + "; leave 'codec' out",
                  ONEPATH_UNAVAILABLE);
  }
}

}  // namespace onepath::image
