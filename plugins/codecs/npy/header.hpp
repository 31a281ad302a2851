// The header of NumPy's .npy files, for arrays of plain numbers and of any shape.
#pragma once

#include "files/file.hpp"
#include "files/number_type.hpp"

namespace onepath::codec::npy {

struct Header {
  std::size_t data_bytes() const;  // throws where that overflows

  NumberType type;
  std::vector<std::size_t> shape;
  bool fortran_order = false;  // the first axis varies fastest
  bool big_endian = false;
  std::uint64_t data_offset = 0;
};

bool recognizes(ByteView head);

// Refuses pickled objects, records, text and dates, and a shape whose product overflows. It does
// not check that the file holds the data.
Header read_header(const InputFile& file);

// What precedes little-endian data in C order.
std::string make_header(NumberType type, std::span<const std::size_t> shape);

}  // namespace onepath::codec::npy
