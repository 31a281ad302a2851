#include "point_io/reading/bounds.hpp"

namespace onepath::points::reading {

RawBounds RawBounds::within(const Box& box, const CoordinateGrid& grid) {
  constexpr double rounding = 1e-3;  // in steps: a point on the box's edge is inside
  RawBounds bounds{{0, 0, INT32_MIN}, {0, 0, INT32_MAX}};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double one = (box.min[axis] - grid.offset[axis]) / grid.scale[axis];
    const double other = (box.max[axis] - grid.offset[axis]) / grid.scale[axis];
    const double first = std::max<double>(std::ceil(std::min(one, other) - rounding), INT32_MIN);
    const double last = std::min<double>(std::floor(std::max(one, other) + rounding), INT32_MAX);
    if (box.is_empty() || first > last) return {};
    bounds.min[axis] = static_cast<std::int32_t>(first);
    bounds.max[axis] = static_cast<std::int32_t>(last);
  }
  return bounds;
}

std::vector<double> RawBounds::extent(const CoordinateGrid& grid) const {
  std::vector<double> ends(6);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double one = min[axis] * grid.scale[axis] + grid.offset[axis];
    const double other = max[axis] * grid.scale[axis] + grid.offset[axis];
    ends[axis] = std::min(one, other);
    ends[axis + 3] = std::max(one, other);
  }
  return ends;
}

Box RawBounds::box(const CoordinateGrid& grid) const {
  if (is_empty()) return {};
  const std::vector<double> ends = extent(grid);
  return {{ends[0], ends[1]}, {ends[3], ends[4]}};
}

BlockBounds::BlockBounds(ConstRawCoordinates points, std::size_t count,
                         const codec::ParallelFor& threads)
    : points_(points), count_(count), blocks_((count + block_rows - 1) / block_rows) {
  constexpr std::size_t blocks_per_item = 256;
  threads((blocks_.size() + blocks_per_item - 1) / blocks_per_item, [&](std::size_t item) {
    const std::size_t end = std::min(blocks_.size(), (item + 1) * blocks_per_item);
    for (std::size_t block = item * blocks_per_item; block < end; ++block)
      blocks_[block] = measure(block);
  });
}

RawBounds BlockBounds::measure(std::size_t block) const {
  RawBounds bounds;
  const std::size_t end = end_of(block);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (points_[axis] == nullptr) continue;
    std::int32_t least = INT32_MAX;
    std::int32_t most = INT32_MIN;
    for (std::size_t row = block * block_rows; row < end; ++row) {
      least = std::min(least, points_[axis][row]);
      most = std::max(most, points_[axis][row]);
    }
    bounds.min[axis] = least;
    bounds.max[axis] = most;
  }
  return bounds;
}

RawBounds BlockBounds::all() const {
  RawBounds bounds;
  for (const RawBounds& block : blocks_) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      bounds.min[axis] = std::min(bounds.min[axis], block.min[axis]);
      bounds.max[axis] = std::max(bounds.max[axis], block.max[axis]);
    }
  }
  return bounds;
}

std::vector<std::size_t> BlockBounds::rows_within(const RawBounds& area) const {
  std::vector<std::size_t> rows;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (!blocks_[block].meets(area)) continue;
    const std::size_t end = end_of(block);
    for (std::size_t row = block * block_rows; row < end; ++row) {
      if (area.holds(points_[0][row], points_[1][row])) rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace onepath::points::reading
