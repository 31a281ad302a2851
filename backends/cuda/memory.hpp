// Device memory that comes and goes without stopping the device.
#pragma once

#include <cstddef>
#include <cstdint>

namespace onepath::cuda {

void free_memory(std::int32_t device, std::size_t* bytes);
void allocate(std::int32_t device, std::size_t bytes, void** memory);
void release(std::int32_t device, void* memory, std::size_t bytes);
void close_pools();

}  // namespace onepath::cuda
