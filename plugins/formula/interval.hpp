// Bounds the values that an integer in a program can take, whatever its inputs hold.
#pragma once

#include "formula/builder.hpp"

namespace onepath::formula {

struct Interval {
  static Interval of(onepath_dtype dtype);  // bool or an integer type
  static Interval of(Wire wire);

  bool holds(Interval other) const { return low <= other.low && other.high <= high; }

  double low;
  double high;
};

}  // namespace onepath::formula
