// A parallel loop that compiles for the CPU and for CUDA.
#pragma once

#include <onepath/sdk/call.hpp>

#include <algorithm>

#ifdef __CUDACC__
#include <onepath/sdk/cuda_code.hpp>
// Marks a lambda or function that both paths call. Such a lambda captures by value.
#define ONEPATH_SHARED __host__ __device__
#else
#define ONEPATH_SHARED
#endif

// The same, for a small function in a hot loop, which must take on its caller's vector target.
#define ONEPATH_INLINE ONEPATH_SHARED inline __attribute__((always_inline))

namespace onepath {

ONEPATH_SHARED constexpr std::size_t blocks_of(std::size_t count, std::size_t block) {
  return (count + block - 1) / block;
}

#ifdef __CUDACC__

namespace detail {
template <class Body>
__global__ void for_each_kernel(std::size_t count, Body body) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) body(index);
}
}  // namespace detail

template <class Body>
void for_each(const Run& run, std::size_t count, Body body) {
  constexpr unsigned block = 256;
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>(blocks_of(count, block));
  detail::for_each_kernel<<<blocks, block, 0, cuda_stream(run)>>>(count, body);
  check_cuda(cudaGetLastError(), "launch a kernel");
}

#else

// Calls body(i) for each i below `count`, in any order.
template <class Body>
void for_each(const Run& run, std::size_t count, Body body) {
  // Several blocks a thread even out the load, and the floor keeps small loops on one thread.
  const std::size_t block = std::max<std::size_t>(count / 16 / run.threads(), 1024);
  run.parallel_for(blocks_of(count, block), [&](std::size_t number) {
    const Body local = body;  // its captures stay in registers, whatever it stores to
    const std::size_t end = std::min(count, (number + 1) * block);
    for (std::size_t index = number * block; index < end; ++index) local(index);
  });
}

#endif

}  // namespace onepath
