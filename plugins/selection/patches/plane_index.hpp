// Finds points by x and y, on the host: a tree of boxes over their order along a Z curve.
// No answer depends on the thread count or on the standard library.
#pragma once

#include <span>

#include "kernels/grid.hpp"

namespace onepath::selection {

class PlaneIndex {
 public:
  using Rows = std::span<const std::uint32_t>;

  static std::size_t scratch_bytes(std::size_t count);

  // Of the run's input, which must have a point.
  explicit PlaneIndex(const Run& run);

  // The `count` points nearest to that one, or all; by distance, and then by row.
  std::vector<std::uint32_t> nearest(std::uint32_t row, std::size_t count) const;

  // The points in the square around that one, edges included, as stretches of the index.
  std::vector<Rows> in_square(std::uint32_t row, double side) const;

 private:
  using Place = std::array<std::int64_t, 2>;
  using Rank = std::pair<double, std::uint32_t>;  // squared distance and row

  struct Node {
    std::array<std::int32_t, 2> low{INT32_MAX, INT32_MAX};
    std::array<std::int32_t, 2> high{INT32_MIN, INT32_MIN};
    std::uint32_t first_row = UINT32_MAX;

    void join(const Node& other);
  };

  struct Square {
    Place center;
    Place half;

    bool meets(const Node& node) const;
    bool holds(const Node& node) const;
  };

  Node node_of(std::uint32_t row) const;
  Place place_of(std::uint32_t row) const;
  Rows rows_under(std::size_t node) const;
  Rank least_rank(const Node& node, Place from) const;
  void find_nearest(std::size_t node, Place from, std::size_t count, std::vector<Rank>& heap) const;
  void find_in(std::size_t node, const Square& square, std::vector<Rows>& found) const;

  Coordinates coordinates_;
  Vector step_lengths_;
  Rows rows_;
  std::size_t leaves_;
  std::vector<Node> nodes_;  // node i has the children 2i and 2i + 1; the root is 1
};

}  // namespace onepath::selection
