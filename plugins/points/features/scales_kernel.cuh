// The CUDA kernels for several k at once. They search once, for the largest.
//
// They keep a shortlist in registers while they solve for eigenvalues, which the kernel for one k
// must not pay for.
#pragma once

#include "features/warp_features.cuh"

namespace onepath::points {

struct ScalesTask {
  GpuTree tree;
  Scale scales[most_scales];  // rising
  int count;

  __device__ int largest_k() const { return scales[count - 1].k; }
};

template <int capacity>
__global__ void __launch_bounds__(warp_size)
    nearest_scales_kernel(const __grid_constant__ ScalesTask task, Unsettled unsettled) {
  __shared__ typename WarpNearest<capacity>::Shared shared;
  const GpuTree& tree = task.tree;
  WarpNearest<capacity> nearest(tree, shared, blockIdx.x, task.largest_k());
  bool settled = nearest.search();
  const std::uint32_t place = blockIdx.x * warp_size + lane_id();
  if (place >= tree.count) return;

  const Point query = nearest.query();
  Moments<std::int64_t> moments;
  double farthest = 0;
#pragma unroll 1
  for (int i = 0; i < task.count && settled; ++i) {
    const Scale& scale = task.scales[i];
    settled = nearest.for_each_between(
        i == 0 ? 0 : task.scales[i - 1].k, scale.k, [&](const Point neighbor) {
          moments.add(neighbor, query);
          farthest = larger(farthest, tree.metric.squared(query, neighbor));
        });
    if (settled) scale.columns.store(query.row, moments.finish(scale.k, farthest), tree.metric);
  }
  if (!settled) unsettled.add(place);
}

// A warp searches for one query after another, and then each lane finishes one scale.
__global__ void __launch_bounds__(warp_size)
    exact_scales_kernel(const __grid_constant__ ScalesTask task, Unsettled unsettled) {
  __shared__ WarpExact::Shared shared;
  extern __shared__ Neighbor lists[];
  const GpuTree& tree = task.tree;
  WarpExact exact(tree, shared, lists, task.largest_k());
  for (std::uint64_t item = blockIdx.x; item < unsettled.size(tree); item += gridDim.x) {
    const Point query = tree.points[unsettled[item]];
    const Neighbor* found = exact.search(unsettled[item]);
    Neighborhood own{};
    for (int i = 0; i < task.count; ++i) warp_sum_up(tree, query, found, task.scales[i].k, i, own);
    if (own.count > 0) task.scales[lane_id()].columns.store(query.row, own, tree.metric);
  }
}

}  // namespace onepath::points
