// The k nearest neighbours of one query, by a whole warp, in exact arithmetic. It takes the queries
// that float32 cannot settle, and every query when k is too large for a shortlist in registers.
//
// Each lane measures one point of a leaf. Those that beat the k-th so far are merged into a sorted
// list in shared memory: every item counts the items before it, and moves to that place in a second
// list.
#pragma once

#include "search/warp_walk.cuh"

namespace onepath::points {

class WarpExact {
 public:
  struct Shared {
    WarpWalk::Shared walk;
    Neighbor arrivals[warp_size];
  };

  // `lists` is shared memory for 2 k neighbours.
  __device__ WarpExact(const GpuTree& tree, Shared& shared, Neighbor* lists, int k)
      : tree_(tree), shared_(shared), list_(lists), spare_(lists + k), k_(k) {}

  // The k nearest of the point at `place`, in order, until the next search.
  __device__ const Neighbor* search(std::uint32_t place) {
    const Point query = tree_.points[place];
    WarpWalk walk(tree_, shared_.walk, place / warp_size, Box::around(query));
    Neighbor bound{INFINITY, UINT32_MAX};
    const auto enter = [&](int, std::uint32_t, const Box& box) {
      return Neighbor{tree_.metric.squared(query, box), box.low.row} < bound;
    };
    size_ = 0;
    while (true) {
      // With k points at distance 0, any others there would give the same sums.
      const float limit = static_cast<float>(bound.squared) * (1 + relative_slack);
      const std::uint32_t leaf = walk.next(limit, enter);
      if (leaf == WarpWalk::finished) return list_;
      const std::uint32_t other = leaf * warp_size + lane_id();
      const Point point = tree_.points[other];
      const Neighbor found{tree_.metric.squared(query, point), point.row, other};
      merge(found, other < tree_.count && found < bound);
      if (size_ == k_) bound = list_[k_ - 1];
    }
  }

 private:
  __device__ int arrivals_before(const Neighbor& item, int arrivals) const {
    int before = 0;
    for (int i = 0; i < arrivals; ++i) before += shared_.arrivals[i] < item;
    return before;
  }

  __device__ int listed_before(const Neighbor& item) const {
    int before = 0;
    for (int end = size_; before < end;) {
      const int middle = (before + end) / 2;
      list_[middle] < item ? before = middle + 1 : end = middle;
    }
    return before;
  }

  __device__ void merge(const Neighbor& found, bool arrives) {
    const unsigned arriving = __ballot_sync(all_lanes, arrives);
    if (arriving == 0) return;
    const int arrivals = __popc(arriving);
    if (arrives) shared_.arrivals[rank_in(arriving)] = found;
    __syncwarp();
    const auto move = [&](const Neighbor& item, int listed) {
      const int rank = listed + arrivals_before(item, arrivals);
      if (rank < k_) spare_[rank] = item;
    };
    if (arrives) move(found, listed_before(found));
    for (int i = lane_id(); i < size_; i += warp_size) move(Neighbor(list_[i]), i);
    __syncwarp();
    Neighbor* const merged = spare_;
    spare_ = list_;
    list_ = merged;
    size_ = min(size_ + arrivals, k_);
  }

  const GpuTree& tree_;
  Shared& shared_;
  Neighbor* list_;
  Neighbor* spare_;
  const int k_;
  int size_ = 0;
};

}  // namespace onepath::points
