// Walks the tree with one warp, in which each lane tests one child of a node.
#pragma once

#include "search/float_keys.hpp"
#include "search/tree.hpp"

namespace onepath::points {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;
using GpuTree = Tree<warp_size>;

// A block is one warp wide. Most are one warp high too: warps that finish early then free their
// place at once, and the compiler can tell what is uniform across the lanes.
__device__ inline int lane_id() { return static_cast<int>(threadIdx.x); }

// How many lanes before this one are set in `ballot`.
__device__ inline int rank_in(unsigned ballot) { return __popc(ballot & ((1U << lane_id()) - 1)); }

__device__ inline std::int32_t warp_min(std::int32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(all_lanes, value);
#else
  for (int gap = 1; gap < warp_size; gap *= 2)
    value = min(value, __shfl_xor_sync(all_lanes, value, gap));
  return value;
#endif
}

// A lower bound, but for a relative error far below the limits' slack.
__device__ inline float squared_gap(const Box& a, const Box& b, const GpuTree& tree) {
  float sum = 0;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const float gap = static_cast<float>(a.gap(b, axis)) * tree.metric.narrow_step[axis];
    sum = fmaf(gap, gap, sum);
  }
  return sum;
}

// From the queries' own leaf outwards, and at each level the nearest box first. All lanes of the
// warp take the same turns.
class WarpWalk {
 public:
  static constexpr std::uint32_t finished = UINT32_MAX;

  struct Shared {
    std::int32_t waiting[GpuTree::most_levels][warp_size];  // the keys of the levels above
    Box bounds;
  };

  // `bounds` holds all of the queries, which lie in `leaf`.
  __device__ WarpWalk(const GpuTree& tree, Shared& shared, std::uint32_t leaf, const Box& bounds)
      : tree_(tree), shared_(shared), leaf_(leaf), first_(leaf & ~number_mask) {
    __syncwarp();
    if (lane_id() == 0) shared.bounds = bounds;
    __syncwarp();
    key_ = measure();
  }

  // The next leaf within some lane's `limit`. `enter(level, node, box)` is asked of each node on
  // the way, leaves included, and must give the same answer in all lanes.
  template <class Enter>
  __device__ std::uint32_t next(float limit, Enter enter) {
    while (true) {
      const std::int32_t nearest = warp_min(key_);
      if (!__any_sync(all_lanes, __int_as_float(nearest & ~number_mask) < limit)) {
        if (!go_up()) return finished;
        continue;
      }
      if (key_ == nearest) key_ = visited;
      const std::uint32_t node = first_ + ((nearest ^ own_node()) & number_mask);
      if (!enter(level_, node, tree_.box(level_, node))) continue;
      if (level_ == 0) return node;
      shared_.waiting[level_--][lane_id()] = key_;
      first_ = node * warp_size;
      key_ = measure();
    }
  }

 private:
  static constexpr std::int32_t number_mask = warp_size - 1;
  static constexpr std::int32_t visited = 0x7f800000;  // infinity
  static constexpr int level_bits = 5;

  __device__ std::uint32_t own_node() const { return leaf_ >> (level_bits * level_); }

  // Of overlapping boxes, the queries' own goes first, and then those near it along the curve.
  __device__ std::int32_t measure() const {
    const std::uint32_t node = first_ + lane_id();
    if (node >= tree_.sizes[level_]) return visited;
    const float gap = squared_gap(shared_.bounds, tree_.box(level_, node), tree_);
    return (__float_as_int(gap) & ~number_mask) | ((node ^ own_node()) & number_mask);
  }

  __device__ bool go_up() {
    if (++level_ == tree_.levels) return false;
    first_ = (first_ >> level_bits) & ~number_mask;
    if (level_ <= highest_level_) {
      key_ = shared_.waiting[level_][lane_id()];
    } else {
      highest_level_ = level_;
      key_ = first_ + lane_id() == own_node() ? visited : measure();
    }
    return true;
  }

  const GpuTree& tree_;
  Shared& shared_;
  std::uint32_t leaf_;
  std::uint32_t first_;  // of the siblings being visited
  int level_ = 0;
  int highest_level_ = 0;
  std::int32_t key_;  // this lane's sibling: its distance, and its number in the low bits
};

}  // namespace onepath::points
