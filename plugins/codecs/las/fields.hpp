// The attributes of a point record, and copies between records and dense columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace onepath::las {

// In the order of the extra-bytes data types 1 to 10.
enum class Type { u8, i8, u16, i16, u32, i32, u64, i64, f32, f64 };

constexpr std::uint32_t size_of(Type type) {
  constexpr std::uint32_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<int>(type)];
}

struct Field {
  std::string name;
  Type type = Type::u8;
  std::uint32_t offset = 0;  // bytes from the start of the record
  std::uint32_t count = 1;   // values a point: 2 or 3 for array types, any number for raw bytes
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;  // 0 for a whole value; a bit field is part of one u8
  bool extra = false;     // lies in the extra bytes
  double scale = 1;       // value = raw * scale + bias
  double bias = 0;

  std::uint32_t size() const { return size_of(type) * count; }
};

// Copies the raw values of a field into `column`, which holds rows * field.size() bytes.
void extract(const Field& field, const std::byte* records, std::size_t record_length,
             std::size_t rows, void* column);

// The reverse of extract. Throws, with the records unchanged, if a value overflows a bit field.
void insert(const Field& field, const void* column, std::size_t rows, std::byte* records,
            std::size_t record_length);

}  // namespace onepath::las
