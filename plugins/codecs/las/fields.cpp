// Strided copies between records and columns.
#include "las/fields.hpp"

#include <algorithm>

#include "las/bytes.hpp"
#include "las/error.hpp"

namespace onepath::las {
namespace {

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
