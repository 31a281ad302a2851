// Positions along a 3-D Hilbert curve. Points that are close on it are close in space, so any run
// of consecutive points makes a compact leaf.
#pragma once

#include <cstdint>

#include "search/grid.hpp"

namespace onepath::points {

// The curve is a state machine: a cube's orientation, and the octant that a point lies in, give
// that octant's rank and orientation. A table takes three such levels, one "digit", at a time.
class HilbertCurve {
 public:
  static constexpr int digit_levels = 3;
  static constexpr int digit_bits = 3 * digit_levels;
  static constexpr int digits_per_word = 64 / digit_bits;
  static constexpr std::size_t table_size = std::size_t{24} << digit_bits;

  // The digits of a position, from below `end_digit` down to `first_digit`: the last word's worth.
  // lookup(i) gives table_entry(i).
  template <class Lookup>
  static ONEPATH_INLINE std::uint64_t word(const std::uint64_t (&cell)[3], int first_digit,
                                           int end_digit, Lookup lookup) {
    std::uint64_t digits = 0;
    unsigned entry = 0;
    for (int digit = end_digit - 1; digit >= first_digit; --digit) {
      const int shift = digit * digit_levels;
      const auto part = [&](int axis) { return static_cast<unsigned>(cell[axis] >> shift) & 7; };
      entry = lookup((entry & ~digit_mask) | part(0) | part(1) << 3 | part(2) << 6);
      digits = digits << digit_bits | (entry & digit_mask);
    }
    return digits & ~(~std::uint64_t{0} << (digits_per_word * digit_bits));
  }

  // An orientation is the corner at which the curve enters, and the axis along which it leaves.
  // Indices and entries both have it above their digit.
  static ONEPATH_INLINE std::uint16_t table_entry(unsigned index) {
    constexpr unsigned entry_corner_by_rank = 0x56633000;  // one hex digit a rank, from the right
    constexpr unsigned exit_axis_by_rank = 0x01122110;
    unsigned corner = index >> digit_bits & 7;
    unsigned axis = index >> digit_bits >> 3;
    unsigned digit = 0;
    for (int level = digit_levels - 1; level >= 0; --level) {
      const unsigned bits = index >> level;
      const unsigned octant = (bits & 1) | (bits >> 2 & 2) | (bits >> 4 & 4);
      const unsigned turn = (axis + 1) % 3;
      const unsigned gray = rotate_left(octant ^ corner, 3 - turn);
      const unsigned rank = gray ^ gray >> 1 ^ gray >> 2;
      corner ^= rotate_left(entry_corner_by_rank >> 4 * rank & 7, turn);
      axis = (turn + (exit_axis_by_rank >> 4 * rank & 7)) % 3;
      digit = digit << 3 | rank;
    }
    return static_cast<std::uint16_t>((axis << 3 | corner) << digit_bits | digit);
  }

 private:
  static constexpr unsigned digit_mask = (1 << digit_bits) - 1;

  static ONEPATH_INLINE unsigned rotate_left(unsigned corner, unsigned by) {
    return (corner << by | corner >> (3 - by)) & 7;
  }
};

// Cubes as wide as the finest scale, from the lowest corner of a cloud's bounds.
struct Cells {
  ONEPATH_INLINE Cells(const Box& bounds, const Metric& metric) : origin(bounds.low) {
    const float* steps = metric.narrow_step;
    const double finest = std::min(steps[0], std::min(steps[1], steps[2]));
    for (int axis = 0; axis < 3; ++axis) per_step[axis] = steps[axis] / finest;
    std::uint64_t extent = along(0, bounds.high) | along(1, bounds.high) | along(2, bounds.high);
    while ((extent >>= HilbertCurve::digit_levels) != 0) ++digits;
  }

  ONEPATH_INLINE std::uint64_t along(int axis, const Point& point) const {
    const double steps = static_cast<double>(point.at[axis]) - origin.at[axis];
    return static_cast<std::int64_t>(steps * per_step[axis]);
  }

  ONEPATH_INLINE int first_digit_of_top_word() const {
    return digits > HilbertCurve::digits_per_word ? digits - HilbertCurve::digits_per_word : 0;
  }

  template <class Lookup>
  ONEPATH_INLINE std::uint64_t word(const Point& point, int first_digit, Lookup lookup) const {
    const std::uint64_t cell[3] = {along(0, point), along(1, point), along(2, point)};
    return HilbertCurve::word(cell, first_digit, digits, lookup);
  }

  Point origin;
  double per_step[3]{};
  int digits = 1;  // of a position
};

}  // namespace onepath::points
