// Strided copies between records and columns.
#include "las/fields.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "las/error.hpp"

namespace onepath::las {
namespace {

template <std::size_t size>
using Fixed = std::integral_constant<std::size_t, size>;

// With a size that is known at compile time, each memcpy becomes one move.
void copy_strided(const std::byte* from, std::size_t from_stride, std::byte* to,
                  std::size_t to_stride, std::size_t size, std::size_t rows) {
  const auto copy = [=](auto bytes) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::memcpy(to + row * to_stride, from + row * from_stride, bytes);
    }
  };
  switch (size) {
    case 1: return copy(Fixed<1>());
    case 2: return copy(Fixed<2>());
    case 4: return copy(Fixed<4>());
    case 8: return copy(Fixed<8>());
    default: return copy(size);
  }
}

std::byte low_bits(unsigned count) { return static_cast<std::byte>((1U << count) - 1); }

}  // namespace

void extract(const Field& field, const std::byte* records, std::size_t record_length,
             std::size_t rows, void* column) {
  if (rows == 0) return;
  const std::byte* from = records + field.offset;
  auto* to = static_cast<std::byte*>(column);
  if (field.bits == 0)
    return copy_strided(from, record_length, to, field.size(), field.size(), rows);

  const std::byte mask = low_bits(field.bits);
  const unsigned shift = field.first_bit;
  for (std::size_t row = 0; row < rows; ++row)
    to[row] = (from[row * record_length] >> shift) & mask;
}

void insert(const Field& field, const void* column, std::size_t rows, std::byte* records,
            std::size_t record_length) {
  if (rows == 0) return;
  const auto* from = static_cast<const std::byte*>(column);
  std::byte* to = records + field.offset;
  if (field.bits == 0)
    return copy_strided(from, field.size(), to, record_length, field.size(), rows);

  const std::byte mask = low_bits(field.bits);
  if (const std::byte largest = *std::max_element(from, from + rows); largest > mask) {
    fail("{} is {}, but this point format holds only 0 to {}", field.name,
         std::to_integer<int>(largest), std::to_integer<int>(mask));
  }
  const unsigned shift = field.first_bit;
  for (std::size_t row = 0; row < rows; ++row) {
    std::byte& packed = to[row * record_length];
    packed = (packed & ~(mask << shift)) | (from[row] << shift);
  }
}

}  // namespace onepath::las
