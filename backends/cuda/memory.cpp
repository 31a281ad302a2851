// cudaFree waits for every stream of the device. So memory comes from CUDA's stream-ordered
// allocator, on a stream that does nothing else. That keeps nothing: caching is the core's job.
#include "memory.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "status.hpp"

namespace onepath::cuda {
namespace {

struct Source {
  cudaMemPool_t pool = nullptr;  // null on a device that has no pools
  cudaStream_t stream = nullptr;
};

std::mutex mutex;
std::map<int, Source> sources;

Source select_source(int device) {
  select(device);
  const std::lock_guard lock(mutex);
  if (const auto found = sources.find(device); found != sources.end()) return found->second;
  Source source;
  int has_pools = 0;
  check_cuda(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device),
             "query the device");
  if (has_pools != 0) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    check_cuda(cudaStreamCreateWithFlags(&source.stream, cudaStreamNonBlocking), "create a stream");
    check_cuda(cudaMemPoolCreate(&source.pool, &properties), "create a memory pool");
  }
  return sources[device] = source;
}

}  // namespace

void free_memory(std::int32_t device, std::size_t* bytes) {
  constexpr std::size_t for_code_and_stacks = std::size_t{256} << 20;
  select(device);
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(bytes, &total), "query free memory");
  *bytes -= std::min(*bytes / 2, for_code_and_stacks);
}

void allocate(std::int32_t device, std::size_t bytes, void** memory) {
  const char* action = "allocate device memory";
  const Source source = select_source(device);
  if (source.pool == nullptr) return check_cuda(cudaMalloc(memory, bytes), action);
  check_cuda(cudaMallocFromPoolAsync(memory, bytes, source.pool, source.stream), action);
  check_cuda(cudaStreamSynchronize(source.stream), action);
}

void release(std::int32_t device, void* memory, std::size_t) {
  guarded([=] {
    const Source source = select_source(device);
    if (source.pool == nullptr) return ignore(cudaFree(memory));
    ignore(cudaFreeAsync(memory, source.stream));
    ignore(cudaStreamSynchronize(source.stream));
  });
}

void close_pools() {
  const std::lock_guard lock(mutex);
  for (const auto& [device, source] : sources) {
    if (source.pool == nullptr) continue;
    ignore(cudaStreamDestroy(source.stream));
    ignore(cudaMemPoolDestroy(source.pool));
  }
  sources.clear();
}

}  // namespace onepath::cuda
