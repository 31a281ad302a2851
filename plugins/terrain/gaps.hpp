// Fills the empty cells of a grid from the others.
#pragma once

#include "lattice.hpp"

namespace onepath::terrain {

// `bands` values for each cell of a block, side by side. Those of an empty cell are NaN.
struct Layer {
  ONEPATH_INLINE double* at(std::size_t cell) const { return values + cell * bands; }

  double* values;
  Block block;
  std::size_t bands = 1;
};

// The cells that gaps are filled from: those that were not empty when this was made. They are kept
// as a pyramid, in which a node says whether any of the 2 x 2 below it has one.
struct Sources {
  static std::size_t scratch_bytes(std::size_t cells) { return 2 * cells + (1 << 14); }
  static Sources of(const Run& run, const Layer& layer);

  // Nodes are numbered from the block's corner.
  ONEPATH_INLINE bool has(int level, std::int64_t column, std::int64_t row) const {
    const std::int64_t last = last_column >> level;
    return column <= last && row <= last_row >> level &&
           nodes[starts[level] + row * (last + 1) + column] != 0;
  }

  const std::uint8_t* nodes;
  std::int64_t last_column;
  std::int64_t last_row;
  int top;
  std::int64_t starts[32];
};

// Gives each empty cell in `wanted` the mean of the sources up to `radius` cells away along both
// axes, each weighted by the inverse of the larger distance. It stays empty if there are none.
void fill_from_window(const Run& run, Layer layer, Sources sources, Block wanted,
                      std::int64_t radius);

// Gives each empty cell in `wanted` the mean of the eight nearest sources. Of equally near ones,
// the southern and then the western come first. `distances`, if given, has a place for each of the
// layer's cells, and for those that are filled gets the distance to the farthest source, in cells.
void fill_from_nearest(const Run& run, Layer layer, Sources sources, Block wanted,
                       float* distances = nullptr);

}  // namespace onepath::terrain
