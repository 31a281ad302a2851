#include "memory.hpp"

#include <onepath/sdk/status.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <fstream>
#include <new>

#include "control_groups.hpp"

namespace onepath::cpu {
namespace {

// The first touch of fresh memory costs more than most kernels. Huge pages cut it to a third.
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::align_val_t alignment{256};

// Columns that all began on a huge page would put one row's values into one cache set, and a kernel
// that writes ten of them would evict its own lines. So each begins a little further in.
constexpr std::size_t stagger_step = 4096 + 256;
constexpr std::size_t stagger_steps = 16;
std::atomic<std::size_t> allocations{0};

std::size_t whole_pages(std::size_t bytes) {
  return (bytes + huge_page - 1) / huge_page * huge_page;
}

}  // namespace

void* allocate(std::size_t bytes) {
  if (bytes < huge_page) return ::operator new(bytes, alignment);
  const std::size_t stagger = allocations++ % stagger_steps * stagger_step;
  const std::size_t length = whole_pages(stagger + bytes);
  void* mapping =
      mmap(nullptr, length + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr): the system's own macro
    throw Error("out of host memory: cannot allocate " + std::to_string(bytes >> 20) + " MB",
                ONEPATH_OUT_OF_MEMORY);
  }
  // Only an aligned range gets huge pages, so the mapping is trimmed at both ends.
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = whole_pages(address) - address;
  std::byte* memory = static_cast<std::byte*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(memory + length, huge_page - lead);
  madvise(memory, length, MADV_HUGEPAGE);  // advice: the memory works without it
  return memory + stagger;
}

void release(void* memory, std::size_t bytes) {
  if (bytes < huge_page) return ::operator delete(memory, alignment);
  const std::size_t stagger = reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  munmap(static_cast<std::byte*>(memory) - stagger, whole_pages(stagger + bytes));
}

std::size_t total_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::size_t available_memory() {
  std::size_t bytes = total_memory();
  std::ifstream meminfo("/proc/meminfo");
  for (std::string line; std::getline(meminfo, line);) {
    if (line.starts_with("MemAvailable:")) bytes = std::stoull(line.substr(line.find(' '))) * 1024;
  }
  for (const auto& group : control_groups("memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {  // versions 2 and 1
      if (std::size_t limit = 0; std::ifstream(group / file) >> limit)
        bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

}  // namespace onepath::cpu
