// The header of NumPy's .npy files.
#pragma once

#include "files/number_type.hpp"
#include "files/stream.hpp"

namespace onepath::codec::npy {

// One part of a record. The items of a plain array have a single one, without a name.
struct Field {
  NumberType type() const;  // throws for text, dates and the like
  bool is_big_endian() const { return description.starts_with('>'); }

  std::string name;         // "outer.inner" in a nested record
  std::string description;  // such as "<f8"
  std::vector<std::size_t> shape{};
  std::size_t offset = 0;
};

struct Header {
  std::size_t data_bytes() const;  // throws where that overflows

  std::vector<Field> fields;
  bool has_records = false;
  std::size_t item_size = 0;
  std::vector<std::size_t> shape;
  bool fortran_order = false;  // the first axis varies fastest
  std::uint64_t data_offset = 0;
};

bool recognizes(ByteView head);

// Refuses pickled objects, and a shape whose product overflows. It does not check that the stream
// holds the data, which come next.
Header read_header(Stream& stream);

std::string description_of(NumberType type);  // little-endian

// What precedes data in C order. Records are packed.
std::string make_header(std::string_view description, std::span<const std::size_t> shape);
std::string make_header(std::span<const Field> fields, std::span<const std::size_t> shape);

}  // namespace onepath::codec::npy
