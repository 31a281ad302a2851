#include "kernels/bounds.hpp"

#include <onepath/sdk/point_columns.hpp>

namespace onepath::selection {

Bounds find_bounds(const Run& run, const Value& cloud) {
  const Coordinates coordinates(cloud);
  const auto around = [=] ONEPATH_SHARED(std::size_t row) {
    const GridPoint point = coordinates.point(row);
    return Bounds{point, point};
  };
  const auto join = [] ONEPATH_SHARED(Bounds a, const Bounds& b) {
    for (int axis = 0; axis < 3; ++axis) {
      a.low[axis] = std::min(a.low[axis], b.low[axis]);
      a.high[axis] = std::max(a.high[axis], b.high[axis]);
    }
    return a;
  };
  return run.read_back(reduce(run, points::count(cloud), Bounds{}, around, join));
}

Vector first_own_point(const Run& run, const Value& cloud, int axes) {
  const std::size_t count = points::count(cloud);
  const points::Ownership ownership(cloud);
  const std::size_t* first = reduce(
      run, count, count,
      [=] ONEPATH_SHARED(std::size_t row) { return ownership.is_own(row) ? row : count; },
      [] ONEPATH_SHARED(std::size_t a, std::size_t b) { return a < b ? a : b; });
  const Coordinates coordinates(cloud, axes);
  auto* point = run.scratch<Vector>(1);
  for_each(run, 3, [=] ONEPATH_SHARED(std::size_t i) {
    const auto axis = static_cast<int>(i);
    (*point)[axis] = axis < axes && *first < count ? coordinates.value(axis, *first) : 0;
  });
  return run.read_back(point);
}

}  // namespace onepath::selection
