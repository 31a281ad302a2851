// The type of the numbers in an array or an image.
#pragma once

#include <cstddef>

namespace onepath::codec {

struct NumberType {
  // The letters are NumPy's.
  enum Kind : char {
    boolean = 'b',
    signed_integer = 'i',
    unsigned_integer = 'u',
    real = 'f',
    complex = 'c',
  };

  bool operator==(const NumberType&) const = default;

  Kind kind = unsigned_integer;
  std::size_t size = 1;  // in bytes
};

inline constexpr NumberType uint8{NumberType::unsigned_integer, 1};
inline constexpr NumberType uint16{NumberType::unsigned_integer, 2};
inline constexpr NumberType float16{NumberType::real, 2};
inline constexpr NumberType float32{NumberType::real, 4};

}  // namespace onepath::codec
