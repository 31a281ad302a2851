// Blurs and resizing on CUDA.
#include "cuda/byte_blur.cuh"
#include "cuda/byte_resize.cuh"

namespace onepath::image {
namespace {

constexpr int columns_at_once = 1024;

template <class Real>
__device__ float sum_down(const Separable& task, int x, int y, int lane) {
  const Reach reach = task.down.reach(y - task.to.y.begin);
  const float* weights = task.down.weights_of(y - task.to.y.begin);
  Real sum = 0;
  for (int tap = 0; tap < reach.count; ++tap) {
    const std::byte* pixel = task.border.pixel(task.from, x, reach.first + tap);
    const auto sample = [&](int c) {
      return pixel == nullptr ? task.border.fill(c) : load(pixel, c, task.from.dtype);
    };
    sum = fma(Real{weights[tap]}, Real{task.weighting.lane(sample, lane)}, sum);
  }
  return static_cast<float>(sum);
}

// One lane of this thread's pixel. The block's sums down pass through shared memory, a part at a
// time, so that taps can be any number.
template <class Real>
__device__ float sum_across(const Separable& task, Box tile, int x, int lane) {
  __shared__ float sums[columns_at_once];
  const Reach columns = task.across.reach(tile.x, task.to.x);
  const Reach reach = task.across.reach(x - task.to.x.begin);
  const float* weights = task.across.weights_of(x - task.to.x.begin);
  const int end = columns.first + columns.count;
  Real sum = 0;
  for (int first = columns.first; first < end; first += columns_at_once) {
    const int count = min(end - first, columns_at_once);
    for (int i = threadIdx.x; i < count; i += block_threads) {
      sums[i] = sum_down<Real>(task, first + i, tile.y.begin, lane);
    }
    __syncthreads();
    const int offset = first - reach.first;
    for (int tap = max(offset, 0); tap < min(offset + count, reach.count); ++tap) {
      sum = fma(Real{weights[tap]}, Real{sums[tap - offset]}, sum);
    }
    __syncthreads();
  }
  return static_cast<float>(sum);
}

// For any type, any number of channels and any weighting.
template <class Real>
__global__ void __launch_bounds__(block_threads)
    general_kernel(const __grid_constant__ Batch<Separable> batch) {
  if (batch.is_idle()) return;
  const Separable& task = batch.task();
  const Box tile = batch.tiling().tile();
  const int x = min(tile.x.begin + static_cast<int>(threadIdx.x), tile.x.end - 1);
  for (int c = 0; c < task.to.channels; ++c) {
    float sums[2] = {};
#pragma unroll 1
    for (int part = 0; part < (task.weighting.has_weight(c) ? 2 : 1); ++part) {
      sums[part] = sum_across<Real>(task, tile, x, part == 0 ? c : task.weighting.weight_lane(c));
    }
    if (threadIdx.x >= tile.x.count()) continue;
    store(task.to.at(x, tile.y.begin), c, task.to.dtype,
          task.finish(sums[0], sums[1], x, tile.y.begin, c));
  }
}

template <int channels, int taps, int... more_taps>
std::optional<Launch<Separable>> tuned_blur(const Separable& task) {
  if (task.down.most <= taps) {
    const Tiling tiles(task.to, blur_tile_samples(channels, taps) / channels, blur_rows);
    return {{byte_blur_kernel<channels, taps>, tiles}};
  }
  if constexpr (sizeof...(more_taps) > 0) return tuned_blur<channels, more_taps...>(task);
  return std::nullopt;
}

template <int channels>
std::optional<Launch<Separable>> tuned(const Separable& task) {
  const bool is_plain = task.weighting.mode == Weighting::Mode::none;
  if (task.across.is_uniform()) {
    return is_plain && task.divisor == 1 ? tuned_blur<channels, 5, 9, 17, 33>(task) : std::nullopt;
  }
  if (resize_tile_width(task) < 1) return std::nullopt;
  const Tiling tiles(task.to, resize_tile_width(task), resize_rows);
  if (is_plain) return {{byte_resize_kernel<channels, false>, tiles}};
  if (channels != 4 || task.weighting.mode != Weighting::Mode::alpha) return std::nullopt;
  return {{byte_resize_kernel<4, true>, tiles}};
}

Launch<Separable> choose_separable(const Separable& task) {
  const Tiling rows(task.to, block_threads, 1);
  if (task.has_long_sums()) return {general_kernel<double>, rows};
  std::optional<Launch<Separable>> found;
  if (task.to.dtype == ONEPATH_UINT8) {
    if (task.to.channels == 1) found = tuned<1>(task);
    if (task.to.channels == 3) found = tuned<3>(task);
    if (task.to.channels == 4) found = tuned<4>(task);
  }
  return found.value_or(Launch<Separable>{general_kernel<float>, rows});
}

}  // namespace

template <>
void execute(const Run& run, std::span<const Separable> tasks) {
  launch(run, tasks, choose_separable);
}

}  // namespace onepath::image
