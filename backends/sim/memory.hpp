// Simulated device memory, which notices the mistakes that a real device would let pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace onepath::sim {

// A vector clock: for each stream, how much of its work is known to come before some point.
class Clock {
 public:
  void tick(int stream) { ++counts_[stream]; }
  void learn(const Clock& other);
  bool covers(const Clock& other) const;

 private:
  std::map<int, std::uint64_t> counts_;
};

// Not thread-safe.
class Memory {
 public:
  Memory(int devices, std::size_t bytes_each) : free_(devices, bytes_each) {}

  std::size_t free_bytes(int device) const { return free_.at(device); }
  bool is_empty() const { return blocks_.empty(); }

  // Poisoned, so that a read of something never written shows in the results.
  void* allocate(int device, std::size_t bytes);

  // These throw unless the range lies in one block of that device, and all conflicting uses of the
  // block come before `now`.
  void use(int device, const void* memory, std::size_t bytes, bool writes, const Clock& now);
  void release(int device, void* memory, const Clock& now);

  void expect_device(int device, const void* memory, std::size_t bytes);
  void expect_host(const void* memory);

 private:
  struct Block {
    int device;
    std::size_t bytes;
    Clock written;
    Clock used;
  };

  Block* find(const void* memory, std::size_t bytes);

  std::vector<std::size_t> free_;
  std::map<std::uintptr_t, Block> blocks_;
};

}  // namespace onepath::sim
