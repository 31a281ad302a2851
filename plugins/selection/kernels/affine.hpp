// Moves points and turns normals.
#pragma once

#include "kernels/lane.hpp"

namespace onepath::selection {

struct Affine {
  std::array<Vector, 3> rows;
  Vector shift{};

  ONEPATH_INLINE double apply(int axis, const Vector& point) const {
    const Vector& row = rows[axis];
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + shift[axis];
  }
};

using Lanes = std::array<Lane, 3>;

// `to` is int32. False if a point does not fit its grid. Needs `fault_scratch_bytes`.
bool move_points(const Run& run, const Affine& affine, Coordinates from, const Lanes& to,
                 std::size_t count);

// `to` is floating. Each vector keeps its length, unless `affine` makes it 0.
void turn_vectors(const Run& run, const Affine& affine, const Lanes& from, const Lanes& to,
                  std::size_t count);

}  // namespace onepath::selection
