// The inside of a LAZ chunk of point formats 6 to 8.
//
// Such a chunk starts with a head: its first record, its number of points and the size of each
// layer. The layers follow, each an arithmetic-coded stream for one attribute or extra byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "las/envelope.hpp"

namespace onepath::las {

std::size_t layered_head_size(const Envelope& envelope);

// Returns the number of points. Throws unless the layers fill the chunk exactly.
std::uint32_t check_layered_head(const Envelope& envelope, std::span<const std::byte> head,
                                 std::uint64_t chunk_size);

// The chunk as it would be if its records had no extra bytes.
Bytes without_extra_layers(const Envelope& envelope, std::span<const std::byte> chunk);

// laz-perf's input callback for a layered chunk.
//
// laz-perf copies each layer through the callback and then reads that copy without bounds checks,
// so damaged data makes it run off the end. This input presents the chunk with each layer
// lengthened by zeros to the most that its points can consume. Sound data never reaches them.
class PaddedLayers {
 public:
  PaddedLayers(const Envelope& envelope, std::span<const std::byte> chunk);
  PaddedLayers(const PaddedLayers&) = delete;
  PaddedLayers& operator=(const PaddedLayers&) = delete;

  void operator()(unsigned char* out, std::size_t size);

 private:
  struct Piece {
    const std::byte* data;  // null for zeros
    std::size_t size;
  };

  Bytes head_;  // with the lengthened sizes
  std::vector<Piece> pieces_;
  std::size_t next_ = 0;
};

}  // namespace onepath::las
