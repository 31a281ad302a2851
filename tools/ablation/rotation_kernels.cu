// Three kernels for one rotation, which give the same bytes. image.rotate has the fastest.
#include <numbers>
#include <onepath/sdk/image.hpp>

#include "cuda/byte_warp.cuh"

namespace onepath::image {
namespace {

// A thread for each pixel, with neighbouring threads in different rows, and byte by byte.
__global__ void __launch_bounds__(block_threads)
    naive_kernel(const __grid_constant__ Batch<Warp> batch) {
  const Warp& task = batch.own();
  const unsigned index = blockIdx.x * block_threads + threadIdx.x;
  const int x = index / task.to.y.size;
  const int y = index % task.to.y.size;
  if (x >= task.to.x.size) return;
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

// First copies a tile's source into shared memory, a pixel to a word.
class SharedSource {
 public:
  __device__ SharedSource(const Warp& task, Box tile) : box_(source_box(task, tile)) {
    __shared__ std::uint32_t pixels[most][most + 1];
    pixels_ = pixels;
    const View& from = task.from;
    const bool is_inside = from.x.holds(box_.x.begin, most) && from.y.holds(box_.y.begin, most);
    const bool is_outside = box_.x.end <= 0 || box_.y.end <= 0 || box_.x.begin >= from.x.size ||
                            box_.y.begin >= from.y.size;
    const std::byte* first = from.data + box_.y.begin * from.stride + box_.x.begin * 3;
    const int stride = static_cast<int>(from.stride);
    for (int i = threadIdx.x; i < most * most; i += block_threads) {
      const int x = i % most;
      const int y = i / most;
      if (is_inside) {
        pixels[y][x] = load_bytes(first + (y * stride + x * 3), 3).x;
      } else {
        pixels[y][x] = is_outside ? 0 : pixel_anywhere<3>(task, box_.x.begin + x, box_.y.begin + y);
      }
    }
    __syncthreads();
  }

  __device__ Neighbours at(int x, int y) const {
    const auto* rows = pixels_ + (y - box_.y.begin);
    x -= box_.x.begin;
    return {{{rows[0][x], rows[0][x + 1]}, {rows[1][x], rows[1][x + 1]}}};
  }

 private:
  static constexpr int most = 48;  // a tile's diagonal, and the neighbours

  Box box_;
  const std::uint32_t (*pixels_)[most + 1];
};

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
  Launch<Warp> chosen{byte_warp_kernel<3, false>, warp_tiling(task).tiles()};
  if (name == "shared") chosen.kernel = byte_warp_kernel<3, false, SharedSource>;
  if (name == "naive") {
    chosen = {naive_kernel,
              blocks_of(std::size_t{1} * task.to.x.size * task.to.y.size, block_threads)};
  }
  launch<Warp>(run, {&task, 1}, [&](const Warp&) { return chosen; });
}

ONEPATH_KERNEL("bench.rotate", rotate);

}  // namespace
}  // namespace onepath::image
