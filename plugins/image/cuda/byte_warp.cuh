// The tuned kernel for affine warps of 8-bit images, with linear interpolation.
//
// A block fills a square tile. It first copies the box that holds the tile's source into shared
// memory, a pixel to a word, reading whole words along rows. Borders end there: what follows has no
// test and no 64-bit address. Each thread then makes four neighbouring pixels at a time, and stores
// them as words. The arithmetic is that of Warp::interpolate, operation for operation.
#pragma once

#include "cuda/bytes.cuh"
#include "cuda/launch.cuh"

namespace onepath::image {

// A tile of 64 pixels a side fits at any angle. The pitch spreads a column over the banks.
inline constexpr int staged_side = 96;
inline constexpr int staged_pitch = 100;

// As many as shared memory holds. Compute capability 7.5 has threads for only four.
#if __CUDA_ARCH__ >= 800
inline constexpr int resident_blocks = 5;
#else
inline constexpr int resident_blocks = 1;
#endif

// The side of the largest tile whose source is sure to fit, or 0.
inline int warp_tile_side(const Mapping& mapping) {
  const auto spread = [&](int row) {
    return (std::abs(mapping.steps[row] * 0x1p-32) + std::abs(mapping.steps[row + 1] * 0x1p-32));
  };
  for (int side = 64; side >= 16; side /= 2) {
    if (std::max(spread(0), spread(3)) * (side - 1) + 3 < staged_side) return side;
  }
  return 0;
}

// The two pixels above a place and the two below, each in the low bytes of a word.
struct Neighbours {
  std::uint32_t pixels[2][2];
};

// Gives channel c in the lowest byte of `samples[c]`.
template <int channels, bool has_alpha>
__device__ void interpolate(Neighbours around, Place place, std::uint32_t* samples) {
  const float across = place.x.fraction();
  const float down = place.y.fraction();
  float alpha = 0;
#pragma unroll
  for (int c = channels - 1; c >= 0; --c) {
    const bool is_weighted = has_alpha && c < channels - 1;
    float rows[2];
    for (int j = 0; j < 2; ++j) {
      const auto [left, right] = around.pixels[j];
      if (is_weighted) {
        rows[j] = between(byte_of(left, c) * byte_of(left, channels - 1),
                          byte_of(right, c) * byte_of(right, channels - 1), across);
      } else {
        rows[j] = fmaf(across, biased_byte(right, c) - biased_byte(left, c), byte_of(left, c));
      }
    }
    float value = between(rows[0], rows[1], down);
    if (is_weighted) value = alpha > 0 ? fminf(value / alpha, 255) : 0;
    if (c == channels - 1) alpha = value;
    samples[c] = nearest_byte(value);
  }
}

__device__ inline std::uint32_t fill_of(const Border& border) {
  const auto fill = [&](int c) { return nearest_byte(border.fill(c)); };
  return word_of(fill(0), fill(1), fill(2), fill(3));
}

// The corners of a box lie outside its tile's source, and may not be in memory. Those give 0.
template <int channels>
__device__ std::uint32_t pixel_anywhere(const Warp& task, int x, int y) {
  x = task.border.resolve(x, task.from.x.size);
  y = task.border.resolve(y, task.from.y.size);
  if (x == Border::outside || y == Border::outside) return fill_of(task.border);
  return task.from.x.has(x) && task.from.y.has(y) ? load_bytes(task.from.at(x, y), channels) : 0;
}

template <int channels>
__device__ uint4 four_pixels(const Words<channels>& words) {
  const auto pixel = [&](int i) {
    const int word = i * channels / 4;
    return __funnelshift_r(words[word], words[min(word + 1, channels - 1)], i * channels % 4 * 8);
  };
  return {pixel(0), pixel(1), pixel(2), pixel(3)};
}

// The places of one axis that a tile's pixels lie between.
__device__ inline Reach source_span(Coordinate first, std::int64_t across, std::int64_t down,
                                    int side) {
  across *= side - 1;
  down *= side - 1;
  const int low = Coordinate{first.bits + min(across, 0L) + min(down, 0L)}.floor();
  return {low, Coordinate{first.bits + max(across, 0L) + max(down, 0L)}.floor() + 2 - low};
}

// Whether four_pixels can take those from `x` on.
template <int channels>
__device__ bool holds_four(const View& image, int x) {
  return image.x.holds(x, 4 + (channels + 2) / channels);
}

// The box's pixels that lie well inside the image. Several rows' loads are under way at once.
template <int channels>
__device__ void stage_inside(const View& from, Reach columns, Reach rows,
                             uint4 (*staged)[staged_pitch / 4]) {
  constexpr int groups = staged_side / 4;
  constexpr int rows_at_once = 8;  // so a thread's rows are all aligned alike
  constexpr int turns = 6;
  const int group = threadIdx.x % groups;
  const int x = columns.first + 4 * group;
  if (threadIdx.x >= groups * rows_at_once || 4 * group >= columns.count ||
      !holds_four<channels>(from, x)) {
    return;
  }
  const int top = max(from.y.begin - rows.first, 0) + threadIdx.x / groups;
  const int end = min(min(from.y.end, from.y.size) - rows.first, rows.count);
  const std::int64_t step = rows_at_once * from.stride;
  const std::byte* source = from.data + (rows.first + top - from.y.begin) * from.stride +
                            std::int64_t{x - from.x.begin} * channels;
  const int skipped = misalignment(source);
  source -= skipped;
#pragma unroll 1
  for (int first = top; first < end; first += turns * rows_at_once) {
    Words<channels> loaded[turns];
    for (int turn = 0; turn < turns; ++turn, source += step) {
      if (turn * rows_at_once < end - first) loaded[turn] = Words<channels>(source, skipped);
    }
    for (int turn = 0; turn < turns; ++turn) {
      if (turn * rows_at_once < end - first)
        staged[first + turn * rows_at_once][group] = four_pixels(loaded[turn]);
    }
  }
}

// All others. Threads go down the columns, so that all of them share the few along an edge.
template <int channels>
__device__ void stage_rest(const Warp& task, Reach columns, Reach rows,
                           uint4 (*staged)[staged_pitch / 4]) {
  const View& from = task.from;
  const int groups = (columns.count + 3) / 4;
  if (from.y.holds(rows.first, rows.count) && holds_four<channels>(from, columns.first) &&
      holds_four<channels>(from, columns.first + 4 * groups - 4)) {
    return;
  }
  const bool has_fill = task.border.mode == Border::Mode::constant;
  const std::uint32_t fill = fill_of(task.border);
  for (int i = threadIdx.x; i < groups * staged_side; i += block_threads) {
    const int row = i % staged_side;
    const int x = columns.first + i / staged_side * 4;
    const int y = rows.first + row;
    if (row >= rows.count || (from.y.holds(y, 1) && holds_four<channels>(from, x))) continue;
    std::uint32_t four[] = {fill, fill, fill, fill};
    if (!has_fill || (x > -4 && x < from.x.size && y >= 0 && y < from.y.size)) {
      for (int j = 0; j < 4; ++j) four[j] = pixel_anywhere<channels>(task, x + j, y);
    }
    staged[row][i / staged_side] = {four[0], four[1], four[2], four[3]};
  }
}

// `sample(place, samples)` is as `interpolate`. The tile's first pixel has the place `origin`.
template <int channels, class Sample>
__device__ void fill_tile(const Warp& task, Box tile, int side, Place origin, Sample sample) {
  const std::int64_t* steps = task.mapping.steps;
  const int groups = side / 4;
  const int rows_at_once = block_threads >> (__ffs(groups) - 1);
  const int x = (threadIdx.x & (groups - 1)) * 4;
  const int top = threadIdx.x >> (__ffs(groups) - 1);
  const int bytes = (tile.x.count() - x) * channels;
  if (bytes <= 0) return;
  const std::int64_t across[] = {steps[0], steps[3]};
  const std::int64_t down[] = {steps[1] * rows_at_once, steps[4] * rows_at_once};
  const std::int64_t step = task.to.stride * rows_at_once;
  Place first{{origin.x.bits + across[0] * x + steps[1] * top},
              {origin.y.bits + across[1] * x + steps[4] * top}};
  std::byte* result = task.to.at(tile.x.begin + x, tile.y.begin) + top * task.to.stride;
  for (int y = top; y < tile.y.count(); y += rows_at_once, result += step) {
    std::uint32_t samples[4 * channels];
    Place place = first;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      sample(place, samples + i * channels);
      place = {{place.x.bits + across[0]}, {place.y.bits + across[1]}};
    }
    store_samples(result, samples, bytes);
    first = {{first.x.bits + down[0]}, {first.y.bits + down[1]}};
  }
}

template <int channels, bool has_alpha>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    byte_warp_kernel(const __grid_constant__ Batch<Warp> batch) {
  __shared__ uint4 staged[staged_side][staged_pitch / 4];
  if (batch.is_idle()) return;
  const Warp& task = batch.task();
  const Box tile = batch.tiling().tile();
  const int side = batch.tiling().width();
  Place origin = task.mapping.affine_at(tile.x.begin, tile.y.begin);
  const std::int64_t* steps = task.mapping.steps;
  const Reach columns = source_span(origin.x, steps[0], steps[1], side);
  const Reach rows = source_span(origin.y, steps[3], steps[4], side);
  if (task.border.mode == Border::Mode::constant &&
      (columns.first >= task.from.x.size || columns.first + columns.count <= 0 ||
       rows.first >= task.from.y.size || rows.first + rows.count <= 0)) {
    // The fill is the same at any place, so the compiler works it out once.
    const std::uint32_t fill = fill_of(task.border);
    return fill_tile<channels>(task, tile, side, origin, [fill](Place, std::uint32_t* samples) {
      interpolate<channels, has_alpha>({{{fill, fill}, {fill, fill}}}, {}, samples);
    });
  }
  stage_inside<channels>(task.from, columns, rows, staged);
  stage_rest<channels>(task, columns, rows, staged);
  __syncthreads();

  origin.x.bits -= columns.first * (1LL << 32);
  origin.y.bits -= rows.first * (1LL << 32);
  fill_tile<channels>(task, tile, side, origin, [&](Place place, std::uint32_t* samples) {
    const std::uint32_t* at = &staged[0][0].x + (place.y.floor() * staged_pitch + place.x.floor());
    interpolate<channels, has_alpha>({{{at[0], at[1]}, {at[staged_pitch], at[staged_pitch + 1]}}},
                                     place, samples);
  });
}

}  // namespace onepath::image
