// Some rows of a cloud, in the order in which they are written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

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
    with_fixed_size(size, [&, to = scratch.data(), rows = list + first](auto bytes) {
      for (std::size_t i = 0; i < count; ++i)
        std::memcpy(to + i * bytes, values + rows[i] * bytes, bytes);
    });
    return scratch.data();
  }

  const std::uint32_t* list;  // null for 0, 1, 2 and so on
  std::uint64_t first;        // in that list
  std::uint64_t count;
};

}  // namespace onepath::las
