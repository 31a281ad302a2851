// Numbers as programs print them, whatever the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace onepath::codec {

struct Numeral {
  enum Kind { boolean, integer, real, complex };  // each holds those before it

  bool is_negative() const { return re < 0; }
  bool fits_int64() const { return magnitude <= std::uint64_t{INT64_MAX} + is_negative(); }
  std::uint64_t bits() const { return is_negative() ? -magnitude : magnitude; }

  Kind kind = real;
  double re = 0;
  double im = 0;
  std::uint64_t magnitude = 0;  // of a boolean or an integer, exactly
};

// An integer or a real number, with "nan", "inf" and Fortran's "1D3". An integer beyond 64 bits is
// taken for a real.
std::optional<Numeral> parse_numeral(std::string_view text);

}  // namespace onepath::codec
