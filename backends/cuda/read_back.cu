#include <cstring>

#include "read_back.hpp"
#include "status.hpp"

namespace onepath::cuda {
namespace {

constexpr std::size_t page_bytes = 4096;

__global__ void post_kernel(char* to, const char* from, std::size_t bytes) {
  for (std::size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}

}  // namespace

Mailbox::~Mailbox() {
  if (page_ != nullptr) ignore(cudaFreeHost(page_));
}

void Mailbox::fetch(cudaStream_t stream, const onepath_copy& copy) {
  const char* action = "read back a result";
  if (copy.bytes > page_bytes) throw Error("a read-back is limited to 4 KiB");
  if (page_ == nullptr) check_cuda(cudaHostAlloc(&page_, page_bytes, cudaHostAllocMapped), action);
  post_kernel<<<1, 256, 0, stream>>>(static_cast<char*>(page_), static_cast<const char*>(copy.from),
                                     copy.bytes);
  check_cuda(cudaGetLastError(), action);
  check_cuda(cudaStreamSynchronize(stream), "finish its queued work");
  std::memcpy(copy.to, page_, copy.bytes);
}

}  // namespace onepath::cuda
