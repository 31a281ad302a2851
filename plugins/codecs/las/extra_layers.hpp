// Encodes the extra bytes of a layered chunk, each as its own layer.
//
// With ten float columns these layers are most of a chunk. They are coded here, one whole layer at
// a time, to the same bytes as laz-perf would give them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "las/byte_coder.hpp"
#include "las/envelope.hpp"

namespace onepath::las {

class ExtraLayers {
 public:
  ExtraLayers(const Envelope& envelope, std::size_t rows);

  void add(std::span<const std::byte> records);

  // Takes the chunk as encoded without its extra bytes, once all rows are added.
  Bytes complete(std::span<const std::byte> chunk) const;

 private:
  void predict(std::uint32_t row, std::uint8_t channel);
  Bytes encode_layer(std::size_t layer) const;

  std::size_t record_length_;
  std::uint32_t standard_length_;
  std::size_t layers_;
  std::size_t standard_head_size_;
  std::size_t rows_;
  std::vector<std::uint8_t> values_;  // layer after layer

  // For each row: which model codes it, and which earlier row it is coded against.
  std::vector<std::uint8_t> contexts_;
  std::vector<std::uint32_t> predictors_;
  std::array<std::optional<std::uint32_t>, context_count> remembered_;  // a row for each context
  std::uint8_t channel_ = 0;
};

}  // namespace onepath::las
