#include "kernels/affine.hpp"

#include "kernels/faults.hpp"

namespace onepath::selection {
namespace {

ONEPATH_INLINE double squared_length(const Vector& v) {
  return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

}  // namespace

bool move_points(const Run& run, const Affine& affine, Coordinates from, const Lanes& to,
                 std::size_t count) {
  return succeeds_for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    const Vector point{from.value(0, row), from.value(1, row), from.value(2, row)};
    for (int axis = 0; axis < 3; ++axis) {
      const double raw = to[axis].axis().raw(affine.apply(axis, point)) + 0.5;
      if (!(raw >= -0x1p31 && raw < 0x1p31)) return false;
      to[axis].at<std::int32_t>(row) = static_cast<std::int32_t>(floor_of(raw));
    }
    return true;
  });
}

void turn_vectors(const Run& run, const Affine& affine, const Lanes& from, const Lanes& to,
                  std::size_t count) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    const Vector old{from[0].value(row), from[1].value(row), from[2].value(row)};
    const Vector turned{affine.apply(0, old), affine.apply(1, old), affine.apply(2, old)};
    const double squared = squared_length(turned);
    const double factor = squared > 0 ? std::sqrt(squared_length(old) / squared) : 0;
    for (int axis = 0; axis < 3; ++axis)
      to[axis].set_floating(row, to[axis].axis().raw(turned[axis] * factor));
  });
}

}  // namespace onepath::selection
