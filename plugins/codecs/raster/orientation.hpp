// Turns an image upright, by EXIF's eight orientations.
#pragma once

#include "files/parallel_for.hpp"
#include "geo/transform.hpp"
#include "raster/raster.hpp"

namespace onepath::codec {

// The upright pixel (x, y) is the stored pixel number `first + x * across + y * down`.
struct Orientation {
  Orientation(const Raster& stored, int code);

  Raster upright;
  std::ptrdiff_t first;
  std::ptrdiff_t across;
  std::ptrdiff_t down;
};

void turn_upright(const Orientation& orientation, const std::byte* stored, std::byte* upright,
                  const ParallelFor& parallel_for);

// The transform that leaves each pixel in its place on the map.
Geotransform upright_transform(Geotransform transform, const Raster& stored, int code);

}  // namespace onepath::codec
