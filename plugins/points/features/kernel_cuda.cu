// The CUDA kernel of points.features.
//
// Points are sorted along a Hilbert curve into leaves of 32. One warp searches for a leaf's points
// together, one in each lane, in float32 with a proven margin, and goes straight on to their
// features: no neighbour list reaches device memory. The few queries whose k-th and next neighbours
// fall within the margin are listed, and a second kernel orders theirs exactly. Moments are exact
// integers, and the rest is the arithmetic of feature.hpp, so the results are the CPU's.
#include "features/resident_kernel.hpp"
#include "features/warp_features.cuh"
#include "search/build_tree.hpp"

namespace onepath::points {
namespace {

// The places of the queries that float32 cannot settle.
struct Unsettled {
  std::uint32_t* count;  // null: every query
  std::uint32_t* places;
};

template <int capacity>
__global__ void __launch_bounds__(warp_size)
    nearest_kernel(const __grid_constant__ Task task, Unsettled unsettled) {
  __shared__ typename WarpNearest<capacity>::Shared shared;
  if (describe_leaf<capacity>(task, shared, blockIdx.x)) return;
  unsettled.places[atomicAdd(unsettled.count, 1)] = blockIdx.x * warp_size + lane_id();
}

// A warp searches for one query after another; each lane keeps one result, and then they compute
// their features together.
__global__ void __launch_bounds__(warp_size)
    exact_kernel(const __grid_constant__ Task task, Unsettled unsettled) {
  __shared__ WarpExact::Shared shared;
  extern __shared__ Neighbor lists[];
  const GpuTree& tree = task.tree;
  WarpExact exact(tree, shared, lists, task.k);
  const std::uint64_t count = unsettled.count != nullptr ? *unsettled.count : tree.count;

  for (std::uint64_t item = blockIdx.x; item < count;) {
    Neighborhood own{};
    std::uint32_t own_row = 0;
    for (int keeper = 0; keeper < warp_size && item < count; ++keeper, item += gridDim.x) {
      const std::uint32_t place = unsettled.count != nullptr ? unsettled.places[item] : item;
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

void cuda_features(const Run& run) {
  const Request request(run);
  if (request.cloud.count == 0) return;
  Unsettled unsettled{nullptr, run.scratch<std::uint32_t>(request.cloud.count)};
  const Task task{build_tree<warp_size>(run, request.cloud, request.metric, unsettled.places),
                  request.columns, request.k};
  const std::size_t leaves = task.tree.leaves();
  if (request.by_radius()) {
    const bool narrow = request.squared_radius * request.cloud.count < 0x1p62;
    return launch(run, narrow ? radius_kernel<std::int64_t> : radius_kernel<Int128>, leaves, 0,
                  task, request.squared_radius, radius_limit(request.squared_radius));
  }

  with_capacity_for<13, 21, 33, 65>(request.k, [&](auto capacity) {
    unsettled.count = run.scratch<std::uint32_t>(1);
    check_cuda(cudaMemsetAsync(unsettled.count, 0, sizeof(std::uint32_t), cuda_stream(run)),
               "clear a count");
    launch(run, nearest_kernel<capacity>, leaves, 0, task, unsettled);
  });
  // The number of unsettled queries stays on the device, so the grid is one that fills any GPU.
  const std::size_t warps = std::min<std::size_t>(request.cloud.count, 1 << 14);
  launch(run, exact_kernel, warps, 2 * request.k * sizeof(Neighbor), task, unsettled);
}

void cuda_features_of_many(std::span<const Run> runs) {
  for (const Run& run : run_resident_kernel(runs)) cuda_features(run);
}

ONEPATH_KERNELS("points.features", cuda_features, cuda_features_of_many);

}  // namespace
}  // namespace onepath::points
