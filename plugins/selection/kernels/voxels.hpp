// Picks one point in each voxel.
#pragma once

#include "kernels/bounds.hpp"

namespace onepath::selection {

using Lattices = std::array<Lattice, 3>;

enum class Pick { first, nearest_center, nearest_centroid };

std::size_t voxel_scratch_bytes(std::size_t count, Pick pick);

// The input must have a point. Ties go to the earlier one.
const bool* mark_in_voxels(const Run& run, const Lattices& lattices, const Bounds& bounds,
                           Pick pick);

// The grid step nearest to a cell's centre. A tie goes down, which stays inside a cell of one step.
ONEPATH_INLINE std::int64_t center_on_grid(const Lattice& lattice, double raw) {
  return -floor_of(0.5 - lattice.center(raw));
}

void move_to_centers(const Run& run, const Lattice& lattice, std::int32_t* raw, std::size_t count);

}  // namespace onepath::selection
