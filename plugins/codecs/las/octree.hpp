// Sorts points into the nodes of a COPC file, in which each level adds detail to those above it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "las/envelope.hpp"
#include "las/file.hpp"

namespace onepath::las {

struct Octree {
  static constexpr unsigned cell_bits =
      7;  // a node keeps one point in each of 128 x 128 x 128 cells

  struct Point {
    std::array<std::int32_t, 3> position;
    std::uint32_t row;
  };

  struct Node {
    std::int32_t depth = 0;
    std::array<std::int32_t, 3> place{};  // among the nodes of its depth
    std::uint32_t count = 0;
  };

  // The positions are on the envelope's grid.
  Octree(std::vector<Point> points, const Envelope& envelope, const ParallelFor& parallel_for);

  std::array<double, 3> centre{};
  double half_side = 0;
  std::vector<Node> nodes;          // level by level; none is empty
  std::vector<std::uint32_t> rows;  // node by node, and within one in the order given
};

}  // namespace onepath::las
