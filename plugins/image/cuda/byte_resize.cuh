// The tuned kernel for resizing 8-bit images.
//
// A block makes a stretch of eight rows. Each warp sums down for one of them, a word of four
// samples to a thread, into shared memory. Each thread then sums across for one column of all
// eight, so that it loads a weight once.
#pragma once

#include "cuda/bytes.cuh"
#include "cuda/launch.cuh"

namespace onepath::image {

inline constexpr int resize_samples = 1024;
inline constexpr int resize_rows = block_threads / 32;

// The columns of a tile whose source is sure to fit. Not positive if there are none.
inline int resize_tile_width(const Separable& task) {
  const int room = resize_samples / task.to.channels - task.across.most - 5;
  const auto width = std::int64_t{room} * task.to.x.size / task.from.x.size;
  return static_cast<int>(std::min<std::int64_t>(width, block_threads));
}

// With alpha, a word is a pixel.
template <int channels, bool has_alpha>
__device__ void resize_down(const Separable& task, Reach columns, int y, float4* sums) {
  const Reach reach = task.down.reaches[y - task.to.y.begin];
  const float* weights = task.down.weights_of(y - task.to.y.begin);
  const View& from = task.from;
  const std::byte* first = from.at(columns.first, reach.first);
  const std::int64_t stride = from.stride;
  const int samples = columns.count * channels;
  // The bytes from the last tap's first sample to the end of the buffer, as far as they matter.
  const auto room = static_cast<int>(min(
      from.data + (from.y.count() - reach.count + 1) * stride - first, std::int64_t{INT32_MAX}));
  for (int sample = threadIdx.x % 32 * 4; sample < samples; sample += 32 * 4) {
    float own[4] = {};
    const auto sum_with = [&](auto load) {
      const std::byte* source = first + sample;
#pragma unroll 2
      for (int tap = 0; tap < reach.count; ++tap, source += stride) {
        const std::uint32_t word = load(source);
        const float weight = __ldg(weights + tap);
        for (int i = 0; i < 4; ++i) {
          const float value = byte_of(word, i);
          own[i] = fmaf(weight, has_alpha && i < 3 ? value * byte_of(word, 3) : value, own[i]);
        }
      }
    };
    if (sample + 7 > room) {
      sum_with(
          [&](const std::byte* source) { return load_bytes(source, min(samples - sample, 4)); });
    } else if (stride % 4 == 0 && misalignment(first) == 0) {
      sum_with([](const std::byte* source) {
        return __ldg(reinterpret_cast<const std::uint32_t*>(source));
      });
    } else {
      sum_with(load_word);
    }
    sums[sample / 4] = {own[0], own[1], own[2], own[3]};
  }
}

template <int channels, bool has_alpha>
__global__ void __launch_bounds__(block_threads)
    byte_resize_kernel(const __grid_constant__ Batch<Separable> batch) {
  __shared__ float4 sums[resize_rows][resize_samples / 4];
  if (batch.is_idle()) return;
  const Separable& task = batch.task();
  const Box tile = batch.tiling().tile();
  // From a multiple of four pixels, so that words are aligned wherever the rows are.
  Reach columns = task.across.reach(tile.x, task.to.x);
  const int extra = (columns.first - task.from.x.begin) % 4;
  columns = {columns.first - extra, columns.count + extra};
  const int warp = threadIdx.x / 32;
  // Past the tile's last row, that one is summed again, and not stored.
  resize_down<channels, has_alpha>(task, columns, min(tile.y.begin + warp, tile.y.end - 1),
                                   sums[warp]);
  __syncthreads();

  const int x = tile.x.begin + threadIdx.x;
  if (x >= tile.x.end) return;
  const Reach reach = task.across.reaches[x - task.to.x.begin];
  const float* weights = task.across.weights_of(x - task.to.x.begin);
  const float* values = &sums[0][0].x + (reach.first - columns.first) * channels;
  float own[resize_rows][channels] = {};
  for (int tap = 0; tap < reach.count; ++tap, values += channels) {
    const float weight = __ldg(weights + tap);
#pragma unroll
    for (int row = 0; row < resize_rows; ++row) {
      for (int c = 0; c < channels; ++c) {
        own[row][c] = fmaf(weight, values[row * resize_samples + c], own[row][c]);
      }
    }
  }
  std::byte* pixel = task.to.at(x, tile.y.begin);
  const std::int64_t stride = task.to.stride;
#pragma unroll
  for (int row = 0; row < resize_rows; ++row, pixel += stride) {
    if (row == tile.y.count()) break;
    const float alpha = own[row][channels - 1];
    for (int c = 0; c < channels; ++c) {
      const float value = has_alpha && c < 3 ? (alpha > 0 ? own[row][c] / alpha : 0) : own[row][c];
      pixel[c] = static_cast<std::byte>(clamped_byte(value));
    }
  }
}

}  // namespace onepath::image
