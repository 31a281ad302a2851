// Finds the points that are nearest in x and y, exactly, with one source for both paths.
#pragma once

#include "cloud.hpp"

namespace onepath::terrain {

// Points in Hilbert order, under a complete binary tree of boxes. Node 1 is the root, and the
// children of node n are 2n and 2n + 1.
struct PlaneTree {
  static constexpr std::uint32_t leaf_size = 8;

  struct alignas(16) Point {
    std::int32_t x, y, z;
    std::uint32_t row;
  };

  struct Box {
    RawBounds bounds;
    std::uint32_t least_row = UINT32_MAX;
  };

  // Ordered by distance, then by row.
  struct Neighbor {
    ONEPATH_INLINE bool operator<(const Neighbor& other) const {
      return squared < other.squared || (squared == other.squared && row < other.row);
    }

    double squared;  // in steps of x
    std::uint32_t row;
    std::uint32_t place;
  };

  static std::size_t scratch_bytes(std::size_t count);

  // Over the points of the run's input at those rows, which rise. It uses them up.
  PlaneTree(const Run& run, std::uint32_t* rows, std::uint32_t row_count);

  const Point* points = nullptr;
  const Box* boxes = nullptr;
  std::uint32_t count;
  std::uint32_t first_leaf;  // its node, and the number of leaves, some of which are empty
  double y_step;             // in steps of x
};

// One query after another. Each starts where the last one ended, which in a LiDAR file is near.
template <int capacity>
class PlaneSearch {
 public:
  using Neighbor = PlaneTree::Neighbor;

  // NOLINTNEXTLINE(*-member-init): a search writes the list before it reads it
  ONEPATH_INLINE PlaneSearch(const PlaneTree& tree, int k) : tree_(tree), k_(k) {}

  ONEPATH_INLINE int k() const { return std::min(std::max(k_, 1), capacity); }

  // Gives the k nearest in order. The tree must have as many.
  ONEPATH_INLINE const Neighbor* nearest(std::int32_t x, std::int32_t y) {
    x_ = x;
    y_ = y;
    for (int i = 0; i < k(); ++i) list_[i] = {infinity, UINT32_MAX, 0};
    visit(start_);
    for (std::uint32_t node = start_; node > 1; node /= 2) {
      if (rank_of(node ^ 1) < list_[k() - 1]) visit(node ^ 1);
    }
    start_ = tree_.first_leaf + list_[0].place / PlaneTree::leaf_size;
    return list_;
  }

 private:
  ONEPATH_INLINE double squared(double dx, double dy) const {
    return dx * dx + (dy * tree_.y_step) * (dy * tree_.y_step);
  }

  // Comes before all of the node's points.
  ONEPATH_INLINE Neighbor rank_of(std::uint32_t node) const {
    const auto& [box, least_row] = tree_.boxes[node];
    const auto gap = [](std::int64_t least, std::int64_t at, std::int64_t most) {
      return static_cast<double>(std::max(std::max(least - at, at - most), std::int64_t{0}));
    };
    return {squared(gap(box.least_x, x_, box.most_x), gap(box.least_y, y_, box.most_y)), least_row,
            node};
  }

  // Depth first, and the nearer child first. A bit for each level says if a sibling still waits.
  ONEPATH_INLINE void visit(std::uint32_t node) {
    std::uint32_t waiting = 0;
    while (true) {
      if (node < tree_.first_leaf && descend(node, waiting)) continue;
      if (node >= tree_.first_leaf) scan((node - tree_.first_leaf) * PlaneTree::leaf_size);
      do {
        if (waiting == 0) return;
        for (; waiting % 2 == 0; waiting /= 2) node /= 2;
        waiting ^= 1;
        node ^= 1;
      } while (!(rank_of(node) < list_[k() - 1]));
    }
  }

  ONEPATH_INLINE bool descend(std::uint32_t& node, std::uint32_t& waiting) const {
    const Neighbor left = rank_of(2 * node);
    const Neighbor right = rank_of(2 * node + 1);
    const bool goes_right = right < left;
    if (!((goes_right ? right : left) < list_[k() - 1])) return false;
    waiting = 2 * waiting + ((goes_right ? left : right) < list_[k() - 1] ? 1 : 0);
    node = 2 * node + (goes_right ? 1 : 0);
    return true;
  }

  ONEPATH_INLINE void scan(std::uint32_t first) {
    const std::uint32_t end = std::min(first + (PlaneTree::leaf_size - 1), tree_.count - 1) + 1;
    for (std::uint32_t place = first; place < end; ++place) {
      const PlaneTree::Point point = tree_.points[place];
      const Neighbor found{
          squared(static_cast<double>(point.x - x_), static_cast<double>(point.y - y_)), point.row,
          place};
      if (!(found < list_[k() - 1])) continue;
      int i = k() - 1;
      for (; i > 0 && found < list_[i - 1]; --i) list_[i] = list_[i - 1];
      list_[i] = found;
    }
  }

  const PlaneTree& tree_;
  int k_;
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
  std::uint32_t start_ = 1;
  Neighbor list_[capacity];
};

}  // namespace onepath::terrain
