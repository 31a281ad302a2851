// Where an image lies on the map.
#pragma once

#include <array>

namespace onepath::codec {

// In GDAL's order: the top left corner of the pixel (x, y) lies at
// (g0 + x g1 + y g2, g3 + x g4 + y g5).
using Geotransform = std::array<double, 6>;

// The transform of an image whose top left corner is at (x, y) in this one.
inline Geotransform starting_at(Geotransform g, double x, double y) {
  g[0] += x * g[1] + y * g[2];
  g[3] += x * g[4] + y * g[5];
  return g;
}

}  // namespace onepath::codec
