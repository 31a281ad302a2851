// Whether enough points lie near one of the tree's own. One source serves both paths.
#pragma once

#include "search/tree.hpp"

namespace onepath::points {

// It stops as soon as it knows, and in a LiDAR tile one box around the query mostly tells.
template <int width>
class Crowding {
 public:
  ONEPATH_INLINE Crowding(const Tree<width>& tree, std::uint32_t place, double squared_radius)
      : tree_(tree), query_(tree.points[place]), leaf_(place / width), squared_(squared_radius) {}

  // The query itself counts, and so do points at exactly the radius.
  ONEPATH_INLINE bool has_at_least(std::uint32_t wanted) const {
    int level = 0;
    std::uint32_t own = leaf_;
    for (; level + 1 < tree_.levels && tree_.points_under(level, own) < wanted; ++level)
      own /= width;
    if (tree_.points_under(level, own) >= wanted && holds(tree_.box(level, own))) return true;

    std::uint32_t found = count_in_leaf(leaf_);
    for (level = 0, own = leaf_; level < tree_.levels && found < wanted; ++level, own /= width)
      found += count_in_siblings(level, own, wanted - found);
    return found >= wanted;
  }

 private:
  ONEPATH_INLINE bool holds(const Box& box) const {
    const auto farthest = [&](int axis) {
      const double at = query_.at[axis];
      return std::max(at - box.low.at[axis], box.high.at[axis] - at);
    };
    return tree_.metric.squared(farthest(0), farthest(1), farthest(2)) <= squared_;
  }

  ONEPATH_INLINE std::uint32_t count_in_leaf(std::uint32_t leaf) const {
    const Point* points = tree_.points + std::size_t{leaf} * width;
    std::uint32_t found = 0;
    for (std::uint32_t i = tree_.points_under(0, leaf); i-- > 0;)
      found += tree_.metric.squared(query_, points[i]) <= squared_ ? 1 : 0;
    return found;
  }

  // Depth first. The tree is implicit, so the way back up needs no stack.
  ONEPATH_INLINE std::uint32_t count_in_siblings(int top, std::uint32_t own,
                                                 std::uint32_t enough) const {
    std::uint32_t found = 0;
    int level = top;
    for (std::uint32_t node = own / width * width; found < enough; ++node) {
      while (node < tree_.sizes[level] && (level < top || node != own)) {
        const Box box = tree_.box(level, node);
        if (tree_.metric.squared(query_, box) > squared_) break;
        if (const bool is_inside = holds(box); is_inside || level == 0) {
          found += is_inside ? tree_.points_under(level, node) : count_in_leaf(node);
          break;
        }
        --level;
        node *= width;
      }
      for (; node % width == width - 1; node /= width) {
        if (level++ == top) return found;
      }
    }
    return found;
  }

  const Tree<width>& tree_;
  Point query_;
  std::uint32_t leaf_;
  double squared_;
};

}  // namespace onepath::points
