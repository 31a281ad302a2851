// A rectangle on the ground, with its edges.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace onepath::points::reading {

struct Box {
  static Box everywhere() { return {{-HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL}}; }

  bool operator==(const Box&) const = default;

  bool is_empty() const { return !(min[0] <= max[0] && min[1] <= max[1]); }
  double side(std::size_t axis) const { return max[axis] - min[axis]; }

  Box widened(double by) const { return {{min[0] - by, min[1] - by}, {max[0] + by, max[1] + by}}; }

  Box joined(const Box& other) const {
    return {{std::min(min[0], other.min[0]), std::min(min[1], other.min[1])},
            {std::max(max[0], other.max[0]), std::max(max[1], other.max[1])}};
  }

  Box overlap(const Box& other) const {
    return {{std::max(min[0], other.min[0]), std::max(min[1], other.min[1])},
            {std::min(max[0], other.max[0]), std::min(max[1], other.max[1])}};
  }

  bool meets(const Box& other) const { return !overlap(other).is_empty(); }
  bool contains(const Box& other) const { return joined(other) == *this; }

  std::array<double, 2> min{HUGE_VAL, HUGE_VAL};
  std::array<double, 2> max{-HUGE_VAL, -HUGE_VAL};
};

}  // namespace onepath::points::reading
