// The numbers of a text column, whose type is known only once all of them are read.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "point_io/tables/table_source.hpp"
#include "text/numeral.hpp"

namespace onepath::points {

struct NumberRange {
  void add(std::int64_t whole) {
    least = std::min(least, whole);
    most = std::max(most, whole);
  }
  void add(const NumberRange& other);

  bool is_real = false;
  bool has_fractions = false;  // or reals that no 32-bit integer holds
  std::int64_t least = 0;      // of the whole numbers
  std::int64_t most = 0;
  bool is_rounded = false;  // an integer is too long for float64, which the column needs
};

// Holds int64 up to the first number that is none, and float64 from then on.
class TextNumbers {
 public:
  void reserve(std::size_t count) { words_.reserve(count); }

  void add(const codec::Numeral& value) {
    const bool is_integer = value.kind <= codec::Numeral::integer;
    if (is_integer && value.fits_int64()) {
      const auto integer = static_cast<std::int64_t>(value.bits());
      range_.add(integer);
      if (!range_.is_real) return words_.push_back(integer);
    } else {
      if (!range_.is_real) make_real();
      range_.is_rounded |= is_integer;
      range_.has_fractions = range_.has_fractions || !(std::abs(value.re) < 0x1p32) ||
                             value.re != std::trunc(value.re);
      if (!range_.has_fractions) range_.add(static_cast<std::int64_t>(value.re));
    }
    words_.push_back(std::bit_cast<std::int64_t>(value.re));
  }

  const NumberRange& range() const { return range_; }

  // Frees the numbers.
  void move_to(onepath_dtype dtype, std::byte* to);

 private:
  void make_real();

  std::vector<std::int64_t> words_;
  NumberRange range_;
};

// A column has the type of the LAS field of its name if it fits that, and any other is int32, int64
// or float64. Colours go together: all are uint8 if all fit that, and float64 if one has fractions.
void choose_types(std::vector<SourceColumn>& columns, const std::vector<NumberRange>& ranges);

bool loses_digits(const NumberRange& range);

}  // namespace onepath::points
