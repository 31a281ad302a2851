// The plain search: one query at a time, in exact arithmetic. It defines the right answer, and the
// tuned CPU search hands it the queries that float32 cannot settle.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "search/tree.hpp"

namespace onepath::points {

template <int width>
class PlainSearch {
 public:
  explicit PlainSearch(const Tree<width>& tree) : tree_(tree) {}

  // Both give the neighbours as a heap, until the next search.
  const std::vector<Neighbor>& nearest(const Point& query, std::size_t k) {
    return search(query, k, INFINITY);
  }
  const std::vector<Neighbor>& within(const Point& query, double squared_radius) {
    return search(query, SIZE_MAX, squared_radius);
  }

 private:
  const std::vector<Neighbor>& search(const Point& query, std::size_t k, double squared_radius) {
    query_ = query;
    k_ = k;
    bound_ = {squared_radius, UINT32_MAX};
    heap_.clear();
    visit(tree_.levels - 1, 0);
    return heap_;
  }

  // A box ranks as its nearest corner with its lowest row, which comes before all of its points.
  void visit(int level, std::uint32_t first) {
    std::array<Neighbor, width> children;
    std::size_t count = 0;
    for (std::uint32_t node = first; node < std::min(first + width, tree_.sizes[level]); ++node) {
      const Box box = tree_.box(level, node);
      children[count] = {tree_.metric.squared(query_, box), box.low.row, node};
      if (children[count] < bound_) ++count;
    }
    for (; count > 0; --count) {
      Neighbor& nearest = *std::min_element(children.begin(), children.begin() + count);
      if (!(nearest < bound_)) return;
      const std::uint32_t below = nearest.place * width;
      nearest = children[count - 1];
      level == 0 ? scan(below) : visit(level - 1, below);
    }
  }

  void scan(std::uint32_t first) {
    for (std::uint32_t place = first; place < std::min(first + width, tree_.count); ++place) {
      const Point& point = tree_.points[place];
      const Neighbor found{tree_.metric.squared(query_, point), point.row, place};
      if (!(found < bound_)) continue;
      if (heap_.size() == k_) {
        std::pop_heap(heap_.begin(), heap_.end());
        heap_.pop_back();
      }
      heap_.push_back(found);
      std::push_heap(heap_.begin(), heap_.end());
      if (heap_.size() == k_) bound_ = heap_.front();
    }
  }

  const Tree<width>& tree_;
  Point query_{};
  std::size_t k_ = 0;
  Neighbor bound_{};  // all that is wanted comes before it
  std::vector<Neighbor> heap_;
};

}  // namespace onepath::points
