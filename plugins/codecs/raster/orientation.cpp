#include "raster/orientation.hpp"

#include "raster/samples.hpp"

namespace onepath::codec {
namespace {

// An orientation mirrors the stored axes, and then may exchange them.
bool mirrors_x(int code) { return code == 2 || code == 3 || code == 7 || code == 8; }
bool mirrors_y(int code) { return code == 3 || code == 4 || code == 6 || code == 7; }
bool transposes(int code) { return code >= 5; }

}  // namespace

Orientation::Orientation(const Raster& stored, int code) : upright(stored) {
  const auto width = static_cast<std::ptrdiff_t>(stored.width);
  const auto height = static_cast<std::ptrdiff_t>(stored.height);
  first = (mirrors_x(code) ? width - 1 : 0) + (mirrors_y(code) ? (height - 1) * width : 0);
  across = mirrors_x(code) ? -1 : 1;
  down = mirrors_y(code) ? -width : width;
  if (transposes(code)) {
    std::swap(across, down);
    std::swap(upright.width, upright.height);
  }
}

void turn_upright(const Orientation& orientation, const std::byte* stored, std::byte* upright,
                  const ParallelFor& parallel_for) {
  constexpr std::size_t side = 64;  // of the squares in which a transposition stays in the cache
  const Raster& raster = orientation.upright;
  const std::size_t size = raster.pixel_bytes();
  const auto step = static_cast<std::ptrdiff_t>(size);
  const Strips strips{raster.height, side};
  parallel_for(strips.count(), [&](std::size_t strip) {
    for (std::size_t x = 0; x < raster.width; x += side) {
      for (std::size_t y = strips.top(strip); y < strips.top(strip) + strips.rows(strip); ++y) {
        const std::ptrdiff_t source = orientation.first +
                                      static_cast<std::ptrdiff_t>(x) * orientation.across +
                                      static_cast<std::ptrdiff_t>(y) * orientation.down;
        copy_spaced(stored + source * step, orientation.across * step,
                    upright + (y * raster.width + x) * size, size, std::min(side, raster.width - x),
                    size);
      }
    }
  });
}

Geotransform upright_transform(Geotransform transform, const Raster& stored, int code) {
  Geotransform g = starting_at(transform, mirrors_x(code) ? static_cast<double>(stored.width) : 0,
                               mirrors_y(code) ? static_cast<double>(stored.height) : 0);
  if (mirrors_x(code)) g = {g[0], -g[1], g[2], g[3], -g[4], g[5]};
  if (mirrors_y(code)) g = {g[0], g[1], -g[2], g[3], g[4], -g[5]};
  if (transposes(code)) g = {g[0], g[2], g[1], g[3], g[5], g[4]};
  return g;
}

}  // namespace onepath::codec
