// Runs the tasks whose arithmetic is shared with the CPU as it stands.
#include "cuda/launch.cuh"

namespace onepath::image {
namespace {

constexpr int tile_width = 32;
constexpr int tile_height = block_threads / tile_width;

struct SharedWindow {
  __device__ const float* at(int i, int j) const { return first + j * pitch + i; }

  const float* first;
  int pitch;
};

// A tile and its border are put in shared memory, one channel at a time.
template <class Rule>
__global__ void __launch_bounds__(block_threads)
    stencil_kernel(const __grid_constant__ Batch<Stencil<Rule>> batch) {
  if (batch.is_idle()) return;
  extern __shared__ float samples[];
  const Stencil<Rule>& task = batch.task();
  const Footprint size = task.footprint;
  const Box tile = batch.tiling().tile();
  const int pitch = tile.x.count() + size.width - 1;
  const int x = threadIdx.x % tile_width;
  const int y = threadIdx.x / tile_width;
  for (int c = 0; c < task.to.channels; ++c) {
    for (int j = y; j < tile.y.count() + size.height - 1; j += tile_height) {
      for (int i = x; i < pitch; i += tile_width) {
        const std::byte* pixel = task.border.pixel(task.from, tile.x.begin - size.left() + i,
                                                   tile.y.begin - size.top() + j);
        samples[j * pitch + i] = task.from_holes.read(
            pixel == nullptr ? task.border.fill(c) : load(pixel, c, task.from.dtype));
      }
    }
    __syncthreads();
    if (x < tile.x.count() && y < tile.y.count()) {
      const SharedWindow window{samples + y * pitch + x, pitch};
      float value[1] = {*window.at(size.left(), size.top()) * task.kept_factor};
      if (c != task.kept_channel) task.rule(window, size, value);
      store(task.to.at(tile.x.begin + x, tile.y.begin + y), c, task.to.dtype,
            task.to_holes.written(value[0]));
    }
    __syncthreads();
  }
}

struct StoredPixel {
  __device__ float operator[](int channel) const {
    if (dtype == ONEPATH_UINT8) return holes.read(std::to_integer<int>(samples[channel]));
    return holes.read(load_any(samples, channel, dtype));
  }

  __device__ __noinline__ static float load_any(const std::byte* pixel, int channel,
                                                onepath_dtype type) {
    return with_any_type(type, [=](auto zero) {
      return static_cast<float>(reinterpret_cast<const decltype(zero)*>(pixel)[channel]);
    });
  }

  const std::byte* samples;
  onepath_dtype dtype;
  Holes holes;
};

template <class Rule>
__global__ void __launch_bounds__(block_threads)
    map_kernel(const __grid_constant__ Batch<PixelMap<Rule>> batch) {
  if (batch.is_idle()) return;
  const PixelMap<Rule>& task = batch.task();
  const Box tile = batch.tiling().tile();
  const int x = tile.x.begin + threadIdx.x % tile_width;
  const int y = tile.y.begin + threadIdx.x / tile_width;
  if (x >= tile.x.end || y >= tile.y.end) return;
  const StoredPixel pixel{task.from.at(x, y), task.from.dtype, task.from_holes};
  const StoredPixel other{task.other.at(x, y), task.other.dtype, task.other_holes};
  std::byte* result = task.to.at(x, y);
  for (int c = 0; c < task.to.channels; ++c) {
    store(result, c, task.to.dtype, task.to_holes.written(task.rule(pixel, other, c)));
  }
}

template <class Task>
Launch<Task> choose(const Task& task) {
  return plain_launch(task);
}

template <class Rule>
Launch<Stencil<Rule>> choose(const Stencil<Rule>& task) {
  const Footprint size = task.footprint;
  return {stencil_kernel<Rule>,
          {task.to, tile_width, tile_height},
          sizeof(float) * (tile_width + size.width - 1) * (tile_height + size.height - 1)};
}

template <class Rule>
Launch<PixelMap<Rule>> choose(const PixelMap<Rule>& task) {
  return {map_kernel<Rule>, {task.to, tile_width, tile_height}};
}

// A block tallies many rows, so that it has little to add to the totals.
Tiling bands_of(const Samples& samples) { return {samples.image, 4 * block_threads, 16}; }

template <class Task, class Visit>
__device__ void for_each_sample(const Batch<Task>& batch, Visit visit) {
  const Samples& samples = batch.task().samples;
  const Box band = batch.tiling().tile();
  for (int y = band.y.begin; y < band.y.end; ++y) {
    for (int x = band.x.begin + threadIdx.x; x < band.x.end; x += block_threads) {
      for (int c = 0; c < samples.channels; ++c) {
        const float sample =
            load(samples.image.at(x, y), samples.first_channel + c, samples.image.dtype);
        if (isfinite(sample) && sample != samples.holes.value) visit(c, sample);
      }
    }
  }
}

__global__ void __launch_bounds__(block_threads)
    extremes_kernel(const __grid_constant__ Batch<FindExtremes> batch) {
  if (batch.is_idle()) return;
  ExtremeKeys own{};
  for_each_sample(batch, [&](int, float sample) { own.add(sample); });
  for (int apart = 16; apart > 0; apart /= 2) {
    own = {max(own.inverted_least, __shfl_xor_sync(~0U, own.inverted_least, apart)),
           max(own.greatest, __shfl_xor_sync(~0U, own.greatest, apart))};
  }
  if (threadIdx.x % 32 != 0) return;
  atomicMax(&batch.task().keys->inverted_least, own.inverted_least);
  atomicMax(&batch.task().keys->greatest, own.greatest);
}

__global__ void __launch_bounds__(block_threads)
    bins_kernel(const __grid_constant__ Batch<CountBins> batch) {
  if (batch.is_idle()) return;
  constexpr int shared_bins = 4096;
  __shared__ unsigned own[shared_bins];
  const CountBins& task = batch.task();
  const Limits limits = task.limits.known();
  for (int i = threadIdx.x; i < shared_bins; i += block_threads) own[i] = 0;
  __syncthreads();
  for_each_sample(batch, [&](int channel, float sample) {
    const int bin = limits.bin_of(sample, task.bins);
    if (bin < 0) return;
    const std::int64_t place = std::int64_t{channel} * task.bins + bin;
    place < shared_bins ? atomicAdd(own + place, 1) : atomicAdd(task.counts + place, 1);
  });
  __syncthreads();
  for (int i = threadIdx.x; i < shared_bins; i += block_threads) {
    if (own[i] > 0) atomicAdd(task.counts + i, own[i]);
  }
}

void clear(const Run& run, void* memory, std::size_t bytes) {
  check_cuda(cudaMemsetAsync(memory, 0, bytes, cuda_stream(run)), "clear its counters");
}

}  // namespace

template <class Task>
void execute(const Run& run, std::span<const Task> tasks) {
  launch(run, tasks, [](const Task& task) { return choose(task); });
}

ONEPATH_IMAGE_PLAIN_TASKS(ONEPATH_IMAGE_INSTANTIATE)
ONEPATH_IMAGE_RULE_TASKS(ONEPATH_IMAGE_INSTANTIATE)

template <>
void execute(const Run& run, std::span<const FindExtremes> tasks) {
  for (const FindExtremes& task : tasks) clear(run, task.keys, sizeof *task.keys);
  launch(run, tasks, [](const FindExtremes& task) {
    return Launch<FindExtremes>{extremes_kernel, bands_of(task.samples)};
  });
}

template <>
void execute(const Run& run, std::span<const CountBins> tasks) {
  for (const CountBins& task : tasks) {
    clear(run, task.counts, sizeof *task.counts * task.bins * task.samples.channels);
  }
  launch(run, tasks, [](const CountBins& task) {
    return Launch<CountBins>{bins_kernel, bands_of(task.samples)};
  });
}

}  // namespace onepath::image
