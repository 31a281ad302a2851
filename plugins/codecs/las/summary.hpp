// What a header says about the points as a whole: their bounds and counts.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "las/bytes.hpp"
#include "las/point_format.hpp"

namespace onepath::las {

// All integers, so the order of merging cannot change the result.
struct Summary {
  using Corner = std::array<std::int32_t, 3>;

  void add(std::span<const std::byte> records, std::size_t length, const PointFormat& format) {
    const unsigned return_mask = format.extended ? 15 : 7;
    Summary part;  // a local cannot alias the records, so it stays in registers
    for (std::size_t at = 0; at < records.size(); at += length) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto value = load<std::int32_t>(&records[at + 4 * axis]);
        part.min[axis] = std::min(part.min[axis], value);
        part.max[axis] = std::max(part.max[axis], value);
      }
      ++part.by_return[load<std::uint8_t>(&records[at + returns_offset]) & return_mask];
    }
    part.count = records.size() / length;
    merge(part);
  }

  void merge(const Summary& other) {
    count += other.count;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      min[axis] = std::min(min[axis], other.min[axis]);
      max[axis] = std::max(max[axis], other.max[axis]);
    }
    for (std::size_t i = 0; i < by_return.size(); ++i) by_return[i] += other.by_return[i];
  }

  static constexpr std::int32_t lowest = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int32_t highest = std::numeric_limits<std::int32_t>::max();

  std::uint64_t count = 0;
  Corner min{highest, highest, highest};  // on the integer grid
  Corner max{lowest, lowest, lowest};
  std::array<std::uint64_t, 16> by_return{};  // indexed by return number, the invalid 0 included
};

}  // namespace onepath::las
