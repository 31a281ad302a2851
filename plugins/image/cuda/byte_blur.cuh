// The tuned kernel for blurs of 8-bit images.
//
// A block sums down 512 columns of samples, for 16 rows, into shared memory. Each thread slides a
// word of four samples down eight rows, so that a load serves up to 32 sums. Each thread then sums
// across for twelve samples, from a window that it loads in vectors, and stores three words. Fewer
// taps than `taps` are padded with zeros, which change no sum.
#pragma once

#include "cuda/bytes.cuh"
#include "cuda/launch.cuh"

namespace onepath::image {

inline constexpr int blur_samples = 512;
inline constexpr int blur_rows = 16;

__host__ __device__ constexpr int blur_tile_samples(int channels, int taps) {
  return (blur_samples - (taps - 1) * channels) / 12 * 12;
}

// Whether load_word can take the samples from `sample` samples after the pixel `x`.
template <int channels>
__device__ bool holds_word(const View& image, int x, int sample) {
  return image.x.holds(x + sample / channels, (2 * channels + 5) / channels);
}

// Four samples of each of `rows`, from `sample` samples after the pixel `x`. A null row is the
// border's fill. Samples from `end` on are arbitrary.
template <int channels, int lines>
__device__ void load_at_edge(const Separable& task, const std::byte* const* rows, int x, int sample,
                             int end, std::uint32_t (&words)[lines]) {
  int offsets[4];
  std::uint32_t fills[4];
  for (int i = 0; i < 4; ++i) {
    const int column = task.border.resolve(x + (sample + i) / channels, task.from.x.size);
    const int c = (sample + i) % channels;
    const bool is_there = sample + i < end && column != Border::outside;
    offsets[i] = is_there ? task.from.x.index_of(column) * channels + c : -1;
    fills[i] = nearest_byte(task.border.fill(c));
  }
#pragma unroll
  for (int line = 0; line < lines; ++line) {
    const auto* row = reinterpret_cast<const std::uint8_t*>(rows[line]);
    const auto at = [&](int i) {
      return row == nullptr || offsets[i] < 0 ? fills[i] : __ldg(row + offsets[i]);
    };
    words[line] = word_of(at(0), at(1), at(2), at(3));
  }
}

template <int channels, int taps>
__device__ void blur_down(const Separable& task, Box tile, const float (&weights)[taps],
                          float4 (*sums)[blur_samples / 4]) {
  constexpr int rows = blur_rows / 2;
  const View& from = task.from;
  const int sample = threadIdx.x % (blur_samples / 4) * 4;
  const int top = threadIdx.x / (blur_samples / 4) * rows;
  const int x = task.across.first + tile.x.begin - task.to.x.begin;
  const int y = task.down.first + tile.y.begin - task.to.y.begin + top;
  const int samples = (tile.x.count() + task.across.most - 1) * channels;

  __shared__ const std::byte* edge_rows[blur_rows + taps - 1];
  if (const int line = threadIdx.x; line < blur_rows + taps - 1) {
    const bool is_needed = line < tile.y.count() + task.down.most - 1;
    edge_rows[line] = is_needed ? task.border.row(from, y + line) : nullptr;
  }
  __syncthreads();

  std::uint32_t words[rows + taps - 1];
  const bool is_inside = holds_word<channels>(from, x, sample) && from.y.holds(y, rows + taps - 1);
  const std::byte* first = from.data + (y - from.y.begin) * from.stride +
                           std::int64_t{x - from.x.begin} * channels + sample;
  if (is_inside && from.stride % 4 == 0) {
    const int skipped = misalignment(first);
#pragma unroll
    for (int line = 0; line < rows + taps - 1; ++line) {
      const auto* pair =
          reinterpret_cast<const std::uint32_t*>(first - skipped + line * from.stride);
      words[line] = __funnelshift_r(__ldg(pair), skipped > 0 ? __ldg(pair + 1) : 0, 8 * skipped);
    }
  } else if (is_inside) {
#pragma unroll
    for (int line = 0; line < rows + taps - 1; ++line) {
      words[line] = load_word(first + line * from.stride);
    }
  } else {
    load_at_edge<channels>(task, edge_rows + top, x, sample, samples, words);
  }

  float own[rows][4] = {};
#pragma unroll
  for (int line = 0; line < rows + taps - 1; ++line) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (line < row || line - row >= taps) continue;
      for (int i = 0; i < 4; ++i) {
        own[row][i] = fmaf(weights[line - row], byte_of(words[line], i), own[row][i]);
      }
    }
  }
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    sums[top + row][sample / 4] = {own[row][0], own[row][1], own[row][2], own[row][3]};
  }
}

template <int channels, int taps>
__device__ void blur_across(const Separable& task, Box tile, const float (&weights)[taps],
                            const float4 (*sums)[blur_samples / 4]) {
  constexpr int groups = blur_tile_samples(channels, taps) / 12;
  constexpr int vectors = (12 + (taps - 1) * channels + 3) / 4;
  std::byte* first = task.to.at(tile.x.begin, tile.y.begin);
  for (int item = threadIdx.x; item < groups * tile.y.count(); item += block_threads) {
    const int row = item / groups;
    const int group = item % groups;
    float own[12] = {};
#pragma unroll
    for (int vector = 0; vector < vectors; ++vector) {
      const float4 four = sums[row][3 * group + vector];
      const float values[] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (int i = 0; i < 4 * 12; ++i) {
        const int apart = 4 * vector + i / 12 - i % 12;
        if (apart < 0 || apart % channels != 0 || apart / channels >= taps) continue;
        own[i % 12] = fmaf(weights[apart / channels], values[i / 12], own[i % 12]);
      }
    }
    // A blur's weights are positive and add up to 1, so nothing needs clamping.
    std::uint32_t samples[12];
    for (int i = 0; i < 12; ++i) samples[i] = nearest_byte(own[i]);
    store_samples(first + row * task.to.stride + 12 * group, samples,
                  tile.x.count() * channels - 12 * group);
  }
}

template <int channels, int taps>
__global__ void __launch_bounds__(block_threads)
    byte_blur_kernel(const __grid_constant__ Batch<Separable> batch) {
  __shared__ float4 sums[blur_rows][blur_samples / 4];
  if (batch.is_idle()) return;
  const Separable& task = batch.task();
  const Box tile = batch.tiling().tile();
  float weights[taps];
#pragma unroll
  for (int tap = 0; tap < taps; ++tap) {
    weights[tap] = tap < task.down.most ? __ldg(task.down.weights + tap) : 0;
  }
  blur_down<channels>(task, tile, weights, sums);
  __syncthreads();
  blur_across<channels>(task, tile, weights, sums);
}

}  // namespace onepath::image
