// Puts chunks into a file in order, though they are finished in any order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "las/file.hpp"

namespace onepath::las {

// A chunk's offset is known once all before it are finished. Until then it is parked, and its
// worker moves on; the worker that closes the gap writes it. No lock is held while writing.
class ChunkAppender {
 public:
  ChunkAppender(const OutputFile& file, std::uint64_t start) : file_(file), end_(start) {}

  void add(std::size_t index, Bytes chunk);  // from any thread

  // Once every add has returned.
  std::uint64_t end() const { return end_; }
  const std::vector<std::uint32_t>& sizes() const { return sizes_; }

 private:
  const OutputFile& file_;
  std::mutex mutex_;
  std::map<std::size_t, Bytes> parked_;
  std::vector<std::uint32_t> sizes_;  // of the chunks that have their offset
  std::uint64_t end_;
};

}  // namespace onepath::las
