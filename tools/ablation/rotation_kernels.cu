// Three kernels for one rotation, which give the same bytes. image.rotate has the fastest.
#include <numbers>
#include <onepath/sdk/image.hpp>

#include "cuda/byte_warp.cuh"

namespace onepath::image {
namespace {

// A thread for each pixel, with neighbouring threads in different rows, and byte by byte.
__global__ void __launch_bounds__(block_threads)
    naive_kernel(const __grid_constant__ Batch<Warp> batch) {
  const Warp& task = batch.task();
  const Box tile = batch.tiling().tile();
  const int x = tile.x.begin;
  const int y = tile.y.begin + threadIdx.x;
  if (y >= tile.y.end) return;
  const Place place = task.mapping.affine_at(x, y);
  for (int c = 0; c < 3; ++c) {
    const auto row = [&](int down) {
      const auto sample = [&](int across) {
        const std::byte* pixel =
            task.border.pixel(task.from, place.x.floor() + across, place.y.floor() + down);
        return pixel == nullptr ? 0 : load(pixel, c, ONEPATH_UINT8);
      };
      return between(sample(0), sample(1), place.x.fraction());
    };
    store(task.to.at(x, y), c, ONEPATH_UINT8, between(row(0), row(1), place.y.fraction()));
  }
}

// Like image.rotate's, but it loads words straight from the image, through the cache.
__global__ void __launch_bounds__(block_threads)
    coalesced_kernel(const __grid_constant__ Batch<Warp> batch) {
  const Warp& task = batch.task();
  const Box tile = batch.tiling().tile();
  const View from = task.from;
  const Place origin = task.mapping.affine_at(tile.x.begin, tile.y.begin);
  fill_tile<3>(task, tile, batch.tiling().width(), origin,
               [&](Place place, std::uint32_t* samples) {
                 const int x = place.x.floor();
                 const int y = place.y.floor();
                 Neighbours found{};
                 if (from.x.holds(x, 4) && from.y.holds(y, 2)) {
                   for (int j = 0; j < 2; ++j) {
                     const Words<2> pair(from.data + (y + j) * from.stride + x * 3);
                     found.pixels[j][0] = pair[0];
                     found.pixels[j][1] = __funnelshift_r(pair[0], pair[1], 24);
                   }
                 } else if (x >= -1 && y >= -1 && x < from.x.size && y < from.y.size) {
                   for (int i = 0; i < 4; ++i)
                     found.pixels[i / 2][i % 2] = pixel_anywhere<3>(task, x + i % 2, y + i / 2);
                 }
                 interpolate<3, false>(found, place, samples);
               });
}

View view_of(const Value& image) {
  const auto width = static_cast<int>(Layout::of(image).width);
  const auto height = static_cast<int>(Layout::of(image).height);
  auto* data = static_cast<std::byte*>(image[pixels_buffer].data());
  return {data, 3 * width, {0, width, width}, {0, height, height}, 3, ONEPATH_UINT8};
}

void rotate(const Run& run) {
  Warp task{.from = view_of(run.input()), .to = view_of(run.output())};
  const double c = std::cos(30 * std::numbers::pi / 180);
  const double s = std::sin(30 * std::numbers::pi / 180);
  const double x = (task.to.x.size - 1) / 2.0;
  const double y = (task.to.y.size - 1) / 2.0;
  const double map[] = {c, -s, x - c * x + s * y, s, c, y - s * x - c * y};
  for (int i = 0; i < 6; ++i) task.mapping.steps[i] = Coordinate::of(map[i]).bits;

  const auto name = run.param<std::string>("kernel");
  const int side = warp_tile_side(task.mapping);
  Launch<Warp> chosen{byte_warp_kernel<3, false>, {task.to, side, side}};
  if (name == "coalesced") chosen = {coalesced_kernel, {task.to, 32, 32}};
  if (name == "naive") chosen = {naive_kernel, {task.to, 1, block_threads}};
  launch<Warp>(run, {&task, 1}, [&](const Warp&) { return chosen; });
}

ONEPATH_KERNEL("bench.rotate", rotate);

}  // namespace
}  // namespace onepath::image
