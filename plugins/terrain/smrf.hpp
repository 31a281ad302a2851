// The part of the simple morphological filter that works on a grid (Pingel, Clarke and McBride,
// 2013), in the variant of PDAL's filters.smrf.
#pragma once

#include "gaps.hpp"

namespace onepath::terrain {

struct Smrf {
  static std::size_t scratch_bytes(std::size_t cells) {
    return cells * (4 * sizeof(double) + 1) + 2 * Sources::scratch_bytes(cells);
  }

  // Turns each cell's lowest height into that of the bare earth.
  void strip(const Run& run, const Layer& surface) const;

  double cell;
  double slope;
  double window;
  double cut;
};

}  // namespace onepath::terrain
