// The tuned kernel for affine warps of 8-bit images, with linear interpolation.
//
// A block fills a tile of 32 x 32 pixels. A warp takes a patch of 8 x 4 at a time, whose source
// spans few cache lines at any angle. The tile is gathered in shared memory, and leaves in whole
// words, row by row. The arithmetic is that of Warp::interpolate, operation for operation.
#pragma once

#include "cuda/bytes.cuh"
#include "cuda/launch.cuh"

namespace onepath::image {

inline constexpr int warp_tile_side = 32;

// The two pixels above a place and the two below, each in the low bytes of a word.
struct Neighbours {
  std::uint32_t pixels[2][2];
};

template <int channels>
__device__ __noinline__ std::uint32_t pixel_anywhere(const Warp& task, int x, int y) {
  if (const std::byte* pixel = task.border.pixel(task.from, x, y)) {
    return load_bytes(pixel, channels).x;
  }
  const auto fill = [&](int c) { return nearest_byte(task.border.fill(c)); };
  return word_of(fill(0), fill(1), fill(2), fill(3));
}

// The source pixels that a tile needs.
__device__ inline Box source_box(const Warp& task, Box tile) {
  Box box{{INT32_MAX, INT32_MIN}, {INT32_MAX, INT32_MIN}};
  for (int corner = 0; corner < 4; ++corner) {
    const Place place = task.mapping.affine_at(corner % 2 == 0 ? tile.x.begin : tile.x.end - 1,
                                               corner / 2 == 0 ? tile.y.begin : tile.y.end - 1);
    box = {{min(box.x.begin, place.x.floor()), max(box.x.end, place.x.floor() + 2)},
           {min(box.y.begin, place.y.floor()), max(box.y.end, place.y.floor() + 2)}};
  }
  return box;
}

// Reads neighbours straight from the image, through the cache.
template <int channels>
class DirectSource {
 public:
  __device__ DirectSource(const Warp& task, Box) : task_(task) {}

  __device__ Neighbours at(int x, int y) const {
    const View& from = task_.from;
    Neighbours found;
    if (from.x.holds(x, 2) && from.y.holds(y, 2)) {
      const std::byte* first =
          from.data + (y - from.y.begin) * from.stride + (x - from.x.begin) * channels;
      for (int j = 0; j < 2; ++j) {
        const uint2 pair = load_bytes(first + j * from.stride, 2 * channels);
        found.pixels[j][0] = pair.x;
        found.pixels[j][1] = __funnelshift_rc(pair.x, pair.y, 8 * channels);
      }
    } else if (task_.border.mode == Border::Mode::constant &&
               (x < -1 || y < -1 || x >= from.x.size || y >= from.y.size)) {
      const std::uint32_t fill = pixel_anywhere<channels>(task_, -1, -1);
      found = {{{fill, fill}, {fill, fill}}};
    } else {
      for (int i = 0; i < 4; ++i) {
        found.pixels[i / 2][i % 2] = pixel_anywhere<channels>(task_, x + i % 2, y + i / 2);
      }
    }
    return found;
  }

 private:
  const Warp& task_;
};

template <int channels, bool has_alpha>
__device__ void interpolate(Neighbours around, Place place, std::uint8_t* pixel) {
  const float across = place.x.fraction();
  const float down = place.y.fraction();
  float alpha = 0;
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
    pixel[c] = static_cast<std::uint8_t>(nearest_byte(value));
  }
}

__host__ __device__ inline Tiling warp_tiling(const Warp& task) {
  return {task.box(), warp_tile_side, warp_tile_side};
}

template <int channels, bool has_alpha, class Source = DirectSource<channels>>
__global__ void __launch_bounds__(block_threads)
    byte_warp_kernel(const __grid_constant__ Batch<Warp> batch) {
  constexpr int row_words = warp_tile_side * channels / 4;
  constexpr int rows_apart = block_threads / warp_tile_side;
  __shared__ std::uint32_t result[warp_tile_side][row_words + 1];
  const Warp& task = batch.own();
  const Box tile = warp_tiling(task).tile();
  if (tile.y.count() == 0) return;
  const Source source(task, tile);

  const int warp = threadIdx.x / 32;
  const int x = warp % 4 * 8 + threadIdx.x % 8;
  const int top = warp / 4 * 4 + threadIdx.x % 32 / 8;
  Place place = task.mapping.affine_at(tile.x.begin + x, tile.y.begin + top);
  for (int y = top; y < top + warp_tile_side; y += rows_apart) {
    if (x < tile.x.count() && y < tile.y.count()) {
      interpolate<channels, has_alpha>(source.at(place.x.floor(), place.y.floor()), place,
                                       reinterpret_cast<std::uint8_t*>(result[y]) + x * channels);
    }
    place.x.bits += task.mapping.steps[1] * rows_apart;
    place.y.bits += task.mapping.steps[4] * rows_apart;
  }
  __syncthreads();

  std::byte* first = task.to.at(tile.x.begin, tile.y.begin);
  for (int i = threadIdx.x; i < row_words * tile.y.count(); i += block_threads) {
    const int y = i / row_words;
    const int word = i % row_words;
    store_bytes(first + y * task.to.stride + 4 * word, result[y][word],
                tile.x.count() * channels - 4 * word);
  }
}

}  // namespace onepath::image
