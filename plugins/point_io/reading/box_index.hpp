// Finds the boxes that meet a given one, in logarithmic time.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "point_io/reading/box.hpp"

namespace onepath::points::reading {

class BoxIndex {
 public:
  using Test = std::function<bool(std::size_t number)>;

  BoxIndex() = default;
  explicit BoxIndex(std::span<const Box> boxes);  // each finite, or empty

  // Whether a box that meets `area` passes the test. It stops at the first.
  bool any(const Box& area, const Test& test) const { return any(nodes_, area, test); }

  // The numbers of all that do, in ascending order.
  std::vector<std::size_t> all(const Box& area, const Test& test) const;

 private:
  // A subtree is a stretch of the nodes, with its root in the middle.
  struct Node {
    Box box;
    Box subtree;
    std::size_t number;
  };

  static void arrange(std::span<Node> nodes);
  static bool any(std::span<const Node> nodes, const Box& area, const Test& test);

  std::vector<Node> nodes_;
};

}  // namespace onepath::points::reading
