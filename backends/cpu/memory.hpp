// Host memory for large arrays.
#pragma once

#include <cstddef>

namespace onepath::cpu {

// Untouched, so a size that a file only claims costs nothing until data arrives.
void* allocate(std::size_t bytes);
void release(void* memory, std::size_t bytes);

std::size_t total_memory();
std::size_t available_memory();

}  // namespace onepath::cpu
