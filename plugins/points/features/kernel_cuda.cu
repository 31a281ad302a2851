// The CUDA kernel of points.features.
//
// Points are sorted along a Hilbert curve into leaves of 32. One warp searches for a leaf's points
// together, one in each lane, in float32 with a proven margin, and goes straight on to their
// features: no neighbour list reaches device memory. The few queries whose k-th and next neighbours
// fall within the margin are listed, and a second kernel orders theirs exactly. Moments are exact
// integers, and the rest is the arithmetic of feature.hpp, so the results are the CPU's.
#include "features/kernel.hpp"
#include "features/resident_kernel.hpp"
#include "features/scales_kernel.cuh"
#include "search/build_tree.hpp"

namespace onepath::points {
namespace {

template <int capacity>
__global__ void __launch_bounds__(warp_size)
    nearest_kernel(const __grid_constant__ Task task, Unsettled unsettled) {
  __shared__ typename WarpNearest<capacity>::Shared shared;
  if (!describe_leaf<capacity>(task, shared, blockIdx.x))
    unsettled.add(blockIdx.x * warp_size + lane_id());
}

// A warp searches for one query after another; each lane keeps one result, and then they compute
// their features together.
__global__ void __launch_bounds__(warp_size)
    exact_kernel(const __grid_constant__ Task task, Unsettled unsettled) {
  __shared__ WarpExact::Shared shared;
  extern __shared__ Neighbor lists[];
  const GpuTree& tree = task.tree;
  WarpExact exact(tree, shared, lists, task.k);
  const std::uint64_t count = unsettled.size(tree);

  for (std::uint64_t item = blockIdx.x; item < count;) {
    Neighborhood own{};
    std::uint32_t own_row = 0;
    for (int keeper = 0; keeper < warp_size && item < count; ++keeper, item += gridDim.x) {
      const std::uint32_t place = unsettled[item];
      find_exactly(task, exact, place, keeper, own);
      if (lane_id() == keeper) own_row = tree.points[place].row;
    }
    if (own.count > 0) task.columns.store(own_row, own, tree.metric);
  }
}

// Each lane marks a leaf's points that float32 cannot rule out, then measures those exactly.
template <class Sum>
__global__ void __launch_bounds__(warp_size)
    radius_kernel(const __grid_constant__ Task task, double squared_radius, float first_term) {
  __shared__ WarpQueries::Shared shared;
  const GpuTree& tree = task.tree;
  const std::uint32_t own_leaf = blockIdx.x;
  WarpQueries queries(tree, shared, own_leaf);
  const float limit = fmaf(queries.from_origin(), slack_per_square, first_term);

  Moments<Sum> moments;
  std::uint32_t count = 0;
  double farthest = 0;
  const auto offer = [&](const Point point, std::uint32_t copies) {
    const double squared = tree.metric.squared(queries.point, point);
    if (squared > squared_radius) return;
    moments.add(point, queries.point, copies);
    count += copies;
    farthest = larger(farthest, squared);
  };
  // A node of coincident points is added in one go, however many they are.
  const auto enter = [&](int level, std::uint32_t node, const Box& box) {
    if (!box.is_one_place()) return queries.any_reaches(box, first_term);
    offer(box.low, tree.points_under(level, node));
    return false;
  };

  for (std::uint32_t leaf; (leaf = queries.walk.next(first_term, enter)) != WarpWalk::finished;) {
    const int offered =
        queries.load(leaf, static_cast<std::int32_t>(leaf * warp_size + lane_id()), first_term);
    unsigned marked = 0;
    for (int i = 0; i < offered; ++i) {
      if (queries.squared_to(shared.offered[i]) < limit) marked |= 1U << i;
    }
    for (; marked != 0; marked &= marked - 1) {
      const std::uint32_t place = __float_as_int(shared.offered[__ffs(marked) - 1].w);
      offer(tree.points[place], 1);
    }
  }
  if (own_leaf * warp_size + lane_id() >= tree.count) return;
  task.columns.store(queries.point.row, moments.finish(count, farthest), tree.metric);
}

template <class Kernel, class... Arguments>
void launch(const Run& run, Kernel kernel, std::size_t warps, std::size_t shared_bytes,
            Arguments... arguments) {
  kernel<<<static_cast<unsigned>(warps), warp_size, shared_bytes, cuda_stream(run)>>>(arguments...);
  check_cuda(cudaGetLastError(), "launch a kernel");
}

// `nearest_for` gives the kernel for a capacity.
template <int... capacities, class AnyTask, class NearestFor>
void search_nearest(const Run& run, const AnyTask& task, int k, std::uint32_t* spare,
                    NearestFor nearest_for, void (*exact)(AnyTask, Unsettled)) {
  Unsettled unsettled{nullptr, spare};
  with_capacity_for<capacities...>(k, [&](auto capacity) {
    unsettled.count = run.scratch<std::uint32_t>(1);
    check_cuda(cudaMemsetAsync(unsettled.count, 0, sizeof(std::uint32_t), cuda_stream(run)),
               "clear a count");
    launch(run, nearest_for(capacity), task.tree.leaves(), 0, task, unsettled);
  });
  // The number of unsettled queries stays on the device, so the grid is one that fills any GPU.
  const std::size_t warps = std::min<std::size_t>(task.tree.count, 1 << 14);
  launch(run, exact, warps, 2 * k * sizeof(Neighbor), task, unsettled);
}

void run_features_of_many(std::span<const Run> runs) {
  for (const Run& run : run_resident_kernel(runs)) run_features(run);
}

ONEPATH_KERNELS("points.features", run_features, run_features_of_many);

}  // namespace

PathTree describe(const Run& run, const Request& request) {
  auto* spare = run.scratch<std::uint32_t>(request.cloud.count);
  const GpuTree tree = build_tree<warp_size>(run, request.cloud, request.metric, spare);
  const Task task{tree, request.columns, request.k};
  if (request.by_radius()) {
    const bool narrow = request.squared_radius * request.cloud.count < 0x1p62;
    launch(run, narrow ? radius_kernel<std::int64_t> : radius_kernel<Int128>, tree.leaves(), 0,
           task, request.squared_radius, radius_limit(request.squared_radius));
  } else if (request.smaller.empty()) {
    search_nearest<13, 21, 33, 65>(
        run, task, request.k, spare, [](auto capacity) { return nearest_kernel<capacity>; },
        exact_kernel);
  } else {
    ScalesTask scales{.tree = tree, .count = static_cast<int>(request.scale_count())};
    for (int i = 0; i < scales.count; ++i) scales.scales[i] = request.scale(i);
    search_nearest<33, 65>(
        run, scales, request.k, spare,
        [](auto capacity) { return nearest_scales_kernel<capacity>; }, exact_scales_kernel);
  }
  return tree;
}

}  // namespace onepath::points
