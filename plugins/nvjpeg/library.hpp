// nvJPEG's handles and statuses, for the work of one stream.
#pragma once

#include <nvjpeg.h>

#include <memory>
#include <onepath/sdk/call.hpp>

#include "raster/raster.hpp"

namespace onepath::image {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, nvjpegStatus_t (*)(Handle)>;

class Nvjpeg {
 public:
  explicit Nvjpeg(const Run& run);

  nvjpegHandle_t handle() const { return handle_.get(); }
  cudaStream_t stream() const { return stream_; }

  void check(nvjpegStatus_t status) const;
  void wait() const;

  // For the functions of the form create(library, arguments..., &made).
  template <class Handle, class Create, class... Arguments>
  Owned<Handle> make(Create create, nvjpegStatus_t (*destroy)(Handle),
                     Arguments... arguments) const {
    Handle made = nullptr;
    check(create(handle(), arguments..., &made));
    return {made, destroy};
  }

 private:
  cudaStream_t stream_;
  std::shared_ptr<nvjpegHandle> handle_;  // one for all streams of the device
};

inline nvjpegImage_t interleaved(const std::uint8_t* pixels, const codec::Raster& raster) {
  return {{const_cast<std::uint8_t*>(pixels)}, {raster.row_bytes()}};
}

}  // namespace onepath::image
