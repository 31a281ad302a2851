// Some rows of a cloud, in the order in which they are written.
#pragma once

#include <cstddef>
#include <cstdint>

#include "las/bytes.hpp"

namespace onepath::las {

struct RowRun {
  std::uint64_t operator[](std::size_t i) const { return list ? list[first + i] : first + i; }
  RowRun part(std::uint64_t start, std::uint64_t length) const {
    return {list, first + start, length};
  }

  // These rows of a dense column, side by side: in the column itself, or else in `scratch`.
  const std::byte* pick(const void* column, std::size_t size, Bytes& scratch) const {
    const auto* values = static_cast<const std::byte*>(column);
    if (list == nullptr) return values + first * size;
    scratch.resize(count * size);
    codec::gather_strided(values, size, {list + first, count}, size, scratch.data());
    return scratch.data();
  }

  const std::uint32_t* list;  // null for 0, 1, 2 and so on
  std::uint64_t first;        // in that list
  std::uint64_t count;
};

}  // namespace onepath::las
