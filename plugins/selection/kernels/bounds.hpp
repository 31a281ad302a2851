// The least and greatest coordinates that a cloud really holds.
#pragma once

#include <onepath/sdk/primitives.hpp>

#include "kernels/grid.hpp"

namespace onepath::selection {

struct Bounds {
  GridPoint low{INT32_MAX, INT32_MAX, INT32_MAX};
  GridPoint high{INT32_MIN, INT32_MIN, INT32_MIN};
};

inline std::size_t bounds_scratch_bytes(std::size_t count) {
  return fold_scratch_bytes<Bounds>(count);
}

// Each costs a read-back, and that much scratch memory.
Bounds find_bounds(const Run& run, const Value& cloud);
Vector first_own_point(const Run& run, const Value& cloud, int axes);  // 0 if there is none

}  // namespace onepath::selection
