// Fetches a few bytes for a kernel that waits for them.
#pragma once

#include <cuda_runtime_api.h>
#include <onepath/abi.h>

namespace onepath::cuda {

// A copy would queue behind another job's download, and leave the device idle meanwhile. So a
// kernel writes the bytes into a page of the host's memory. Each stream needs its own.
class Mailbox {
 public:
  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  void fetch(cudaStream_t stream, const onepath_copy& copy);

 private:
  void* page_ = nullptr;  // made on first use
};

}  // namespace onepath::cuda
