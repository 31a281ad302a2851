// A small cloud's own launches, some twenty and a read-back, take far longer than its work. Here,
// resident blocks serve two queues instead. From the first, a block takes a whole cloud and builds
// its index. When that is empty, each warp takes leaves from the second, and searches as the usual
// kernels do, settling ties on the spot. A warp may have to wait for an index, but only for one
// that a running block is building, so it does not matter how many blocks are resident at once.
#include <cuda/atomic>

#include "features/resident_kernel.hpp"
#include "features/warp_features.cuh"
#include "search/block_build.cuh"
#include "search/build_tree.hpp"

namespace onepath::points {
namespace {

constexpr int most_clouds = warp_size;  // each lane looks at one, to find a leaf's cloud
constexpr int most_k = 32;
constexpr int warps_per_block = 8;

// One block builds a cloud's index, however large, so that must be won back on the others.
constexpr std::size_t most_points_per_cloud_taken = 2048;

struct Cloud {
  Task task;
  Coordinates coordinates;
  bool has_index;
};

// All zero at the start.
struct Queues {
  std::uint32_t next_cloud;
  std::uint32_t next_leaf;
  std::uint32_t is_ready[most_clouds];
};

struct Work {
  Cloud clouds[most_clouds];
  std::uint32_t first_leaves[most_clouds + 1];  // from `count` on, the number of all leaves
  std::uint32_t count;
  Queues* queues;
};

using Flag = cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>;

template <int capacity>
union WarpShared {
  typename WarpNearest<capacity>::Shared nearest;
  struct {
    WarpExact::Shared search;
    Neighbor lists[2 * most_k];
  } exact;
};

__device__ void build_indices(const Work& work) {
  __shared__ std::uint32_t taken;
  __shared__ Box bounds;
  const bool leads = threadIdx.x == 0 && threadIdx.y == 0;
  while (true) {
    if (leads) taken = atomicAdd(&work.queues->next_cloud, 1);
    __syncthreads();
    const std::uint32_t number = taken;
    if (number >= work.count) return;
    const Cloud& cloud = work.clouds[number];
    if (!cloud.has_index) BlockBuild(cloud.task.tree, cloud.coordinates, bounds).run();
    __threadfence();
    __syncthreads();
    if (leads) Flag(work.queues->is_ready[number]).store(1, cuda::memory_order_release);
  }
}

// Out of line, so that its 128-bit sums cost the search no registers.
__device__ __noinline__ void settle(const Task& task, WarpExact::Shared& shared, Neighbor* lists,
                                    std::uint32_t leaf, unsigned lanes) {
  WarpExact exact(task.tree, shared, lists, task.k);
  Neighborhood own{};
  for (; lanes != 0; lanes &= lanes - 1) {
    const int keeper = __ffs(lanes) - 1;
    find_exactly(task, exact, leaf * warp_size + keeper, keeper, own);
  }
  const std::uint32_t row = task.tree.points[leaf * warp_size + lane_id()].row;
  if (own.count > 0) task.columns.store(row, own, task.tree.metric);
}

template <int capacity>
__global__ void __launch_bounds__(warps_per_block* warp_size, 2)
    resident_kernel(const __grid_constant__ Work work) {
  __shared__ WarpShared<capacity> all_shared[warps_per_block];
  WarpShared<capacity>& shared = all_shared[threadIdx.y];
  build_indices(work);
  while (true) {
    std::uint32_t item = lane_id() == 0 ? atomicAdd(&work.queues->next_leaf, 1) : 0;
    item = __shfl_sync(all_lanes, item, 0);
    if (item >= work.first_leaves[most_clouds]) return;
    const int number = __popc(__ballot_sync(all_lanes, item >= work.first_leaves[lane_id() + 1]));
    while (Flag(work.queues->is_ready[number]).load(cuda::memory_order_acquire) == 0)
      __nanosleep(2000);
    __syncwarp();

    const Task& task = work.clouds[number].task;
    const std::uint32_t leaf = item - work.first_leaves[number];
    const bool settled = describe_leaf<capacity>(task, shared.nearest, leaf);
    const unsigned unsettled = __ballot_sync(all_lanes, !settled);
    if (unsettled != 0) settle(task, shared.exact.search, shared.exact.lists, leaf, unsettled);
  }
}

unsigned resident_blocks(const Run& run) {
  int multiprocessors = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount,
                                    run.handle()->device),
             "query the device");
  return 2 * multiprocessors;
}

void launch(std::span<const Run> runs) {
  Work work{.count = static_cast<std::uint32_t>(runs.size()), .queues = runs[0].scratch<Queues>(1)};
  int largest_k = 0;
  for (std::size_t i = 0; i < most_clouds; ++i) {
    work.first_leaves[i + 1] = work.first_leaves[i];
    if (i >= runs.size()) continue;
    const Request request(runs[i]);
    const Index<warp_size> index(runs[i], request.cloud, request.metric);
    work.clouds[i] = {{index.tree, request.columns, request.k}, request.cloud, index.is_filled};
    work.first_leaves[i + 1] += index.tree.leaves();
    largest_k = std::max(largest_k, request.k);
    runs[i].set_result("clouds_in_launch", runs.size());
  }
  const cudaStream_t stream = cuda_stream(runs[0]);
  check_cuda(cudaMemsetAsync(work.queues, 0, sizeof(Queues), stream), "clear a queue");
  const auto useful =
      static_cast<unsigned>(blocks_of(work.first_leaves[most_clouds], warps_per_block));
  const unsigned blocks = std::min(std::max(useful, work.count), resident_blocks(runs[0]));
  with_capacity_for<21, most_k + 1>(largest_k, [&](auto capacity) {
    resident_kernel<capacity><<<blocks, dim3(warp_size, warps_per_block), 0, stream>>>(work);
  });
  check_cuda(cudaGetLastError(), "launch a kernel");
}

}  // namespace

std::vector<Run> run_resident_kernel(std::span<const Run> runs) {
  const std::size_t most_points =
      std::min<std::size_t>(runs.size(), most_clouds) * most_points_per_cloud_taken;
  std::vector<Run> taken;
  std::vector<Run> others;
  for (const Run& run : runs) {
    const Search search(run);
    const bool suits = scales_of(run).size() == 1 && search.k <= most_k &&
                       search.cloud.count <= most_points && !run.input().has(borrowed_label);
    (suits ? taken : others).push_back(run);
  }
  for (std::size_t first = 0; first < taken.size(); first += most_clouds) {
    launch(
        std::span(taken).subspan(first, std::min<std::size_t>(most_clouds, taken.size() - first)));
  }
  return others;
}

}  // namespace onepath::points
