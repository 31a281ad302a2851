#include "properties.hpp"

#include <array>
#include <cstdio>
#include <onepath/sdk/cuda_status.hpp>

#include "link.hpp"

namespace onepath::cuda {
namespace {

// The runtime does not report this. Turing and the A100 have 64, all later designs 128.
int cores_per_multiprocessor(const cudaDeviceProp& gpu) {
  return gpu.major == 7 || (gpu.major == 8 && gpu.minor == 0) ? 64 : 128;
}

std::filesystem::path folder_of(const cudaDeviceProp& gpu) {
  std::array<char, 32> name{};
  std::snprintf(name.data(), name.size(), "%04x:%02x:%02x.0", gpu.pciDomainID, gpu.pciBusID,
                gpu.pciDeviceID);
  return std::filesystem::path("/sys/bus/pci/devices") / name.data();
}

}  // namespace

void describe(std::int32_t device, onepath_property_sink* sink, void* context) {
  cudaDeviceProp gpu{};
  check_cuda(cudaGetDeviceProperties(&gpu, device), "read a device's properties");
  const Properties properties{sink, context};
  properties.add("name", std::string(gpu.name));
  properties.add("compute_capability", std::to_string(gpu.major) + "." + std::to_string(gpu.minor));
  properties.add("multiprocessors", gpu.multiProcessorCount);
  properties.add("cores", gpu.multiProcessorCount * cores_per_multiprocessor(gpu));
  properties.add("warp_size", gpu.warpSize);
  properties.add("max_threads_per_block", gpu.maxThreadsPerBlock);
  properties.add("max_block_size", std::vector<int>(gpu.maxThreadsDim, gpu.maxThreadsDim + 3));
  properties.add("max_grid_size", std::vector<int>(gpu.maxGridSize, gpu.maxGridSize + 3));
  properties.add("shared_memory_per_block_kb", gpu.sharedMemPerBlock >> 10);
  properties.add("memory_mb", gpu.totalGlobalMem >> 20);
  properties.add("copy_engines", gpu.asyncEngineCount);
  if (const auto gbps = link_gbps(folder_of(gpu))) properties.add("link_gbps", *gbps);
}

}  // namespace onepath::cuda
