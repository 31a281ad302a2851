// Copies between records and dense columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace onepath::codec {

// Copies `count` items of `size` bytes. The strides are in bytes.
void copy_strided(const std::byte* from, std::size_t from_stride, std::byte* to,
                  std::size_t to_stride, std::size_t size, std::size_t count);

// Copies the items in those rows, and leaves them dense.
void gather_strided(const std::byte* from, std::size_t from_stride,
                    std::span<const std::uint32_t> rows, std::size_t size, std::byte* to);

}  // namespace onepath::codec
