#include "files/strided_copy.hpp"

#include <cstring>
#include <type_traits>

namespace onepath::codec {
namespace {

// A constant size makes each copy one instruction.
template <class Copy>
void with_constant(std::size_t size, Copy copy) {
  switch (size) {
    case 1: return copy(std::integral_constant<std::size_t, 1>());
    case 2: return copy(std::integral_constant<std::size_t, 2>());
    case 4: return copy(std::integral_constant<std::size_t, 4>());
    case 8: return copy(std::integral_constant<std::size_t, 8>());
    default: return copy(size);
  }
}

}  // namespace

void copy_strided(const std::byte* from, std::size_t from_stride, std::byte* to,
                  std::size_t to_stride, std::size_t size, std::size_t count) {
  with_constant(size, [=](auto bytes) {
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_stride, from + i * from_stride, bytes);
    }
  });
}

void gather_strided(const std::byte* from, std::size_t from_stride,
                    std::span<const std::uint32_t> rows, std::size_t size, std::byte* to) {
  with_constant(size, [=](auto bytes) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::memcpy(to + i * bytes, from + rows[i] * from_stride, bytes);
    }
  });
}

}  // namespace onepath::codec
