// From a warp's search to features, for every CUDA kernel that takes the k nearest.
#pragma once

#include "features/request.hpp"
#include "search/warp_exact.cuh"
#include "search/warp_nearest.cuh"

namespace onepath::points {

struct Task {
  GpuTree tree;
  FeatureColumns columns;
  int k;
};

// The places of the queries that float32 cannot settle.
struct Unsettled {
  __device__ void add(std::uint32_t place) const { places[atomicAdd(count, 1)] = place; }
  __device__ std::uint32_t size(const GpuTree& tree) const { return count ? *count : tree.count; }
  __device__ std::uint32_t operator[](std::uint32_t item) const {
    return count ? places[item] : item;
  }

  std::uint32_t* count;  // null: every query
  std::uint32_t* places;
};

// Stores the features of a leaf's points, one in each lane. False in the lanes whose point float32
// cannot settle.
template <int capacity>
__device__ __forceinline__ bool describe_leaf(const Task& task,
                                              typename WarpNearest<capacity>::Shared& shared,
                                              std::uint32_t leaf) {
  const GpuTree& tree = task.tree;
  WarpNearest<capacity> nearest(tree, shared, leaf, task.k);
  bool settled = nearest.search();
  if (leaf * warp_size + lane_id() >= tree.count) return true;

  const Point query = nearest.query();
  Moments<std::int64_t> moments;
  double farthest = 0;
  double distance_sum = 0;
  if (settled || nearest.seems_coincident()) {
    nearest.for_each_neighbor([&](const Point neighbor) {
      moments.add(neighbor, query);
      if (task.columns.of[neighbor_distance] != nullptr)
        farthest = larger(farthest, tree.metric.squared(query, neighbor));
    });
    if (task.columns.distance_sums != nullptr) {
      nearest.for_each_neighbor([&](const Point neighbor) {
        distance_sum += summable_distance(tree.metric.squared(query, neighbor));
      });
    }
    settled |= moments.all_at_query();
  }
  if (settled)
    task.columns.store(query.row, moments.finish(task.k, farthest, distance_sum), tree.metric);
  return settled;
}

__device__ inline Int128 warp_sum(Int128 value) {
  for (int gap = 1; gap < warp_size; gap *= 2) {
    const auto high = __shfl_xor_sync(all_lanes, static_cast<std::int64_t>(value >> 64), gap);
    const auto low = __shfl_xor_sync(all_lanes, static_cast<std::uint64_t>(value), gap);
    value += static_cast<Int128>(high) << 64 | low;
  }
  return value;
}

// The whole warp sums up the first `k` of an ordered list, and the lane `keeper` gets the result.
__device__ __forceinline__ void warp_sum_up(const GpuTree& tree, const Point& query,
                                            const Neighbor* found, int k, int keeper,
                                            Neighborhood& result) {
  Moments<Int128> moments;
  for (int i = lane_id(); i < k; i += warp_size) moments.add(tree.points[found[i].place], query);
  for (Int128& sum : moments.sums) sum = warp_sum(sum);
  if (lane_id() == keeper) result = moments.finish(k, found[k - 1].squared);
}

// The whole warp searches for the point at `place`, and the lane `keeper` gets the result.
__device__ __forceinline__ void find_exactly(const Task& task, WarpExact& exact,
                                             std::uint32_t place, int keeper,
                                             Neighborhood& result) {
  const Neighbor* found = exact.search(place);
  warp_sum_up(task.tree, task.tree.points[place], found, task.k, keeper, result);
  if (lane_id() != keeper || task.columns.distance_sums == nullptr) return;
  for (int i = 0; i < task.k; ++i) result.distance_sum += summable_distance(found[i].squared);
}

}  // namespace onepath::points
