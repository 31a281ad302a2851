// Where points lie, as their integers say.
#pragma once

#include <vector>

#include "files/parallel_for.hpp"
#include "point_io/projection/grid.hpp"
#include "point_io/reading/box.hpp"

namespace onepath::points::reading {

struct RawBounds {
  // All of the grid's places in that box, at any height.
  static RawBounds within(const Box& box, const CoordinateGrid& grid);

  bool is_empty() const { return min[0] > max[0] || min[1] > max[1]; }
  bool holds(std::int32_t x, std::int32_t y) const {
    return x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1];
  }
  bool meets(const RawBounds& other) const {
    return min[0] <= other.max[0] && max[0] >= other.min[0] && min[1] <= other.max[1] &&
           max[1] >= other.min[1];
  }

  std::vector<double> extent(const CoordinateGrid& grid) const;  // as that attribute has it
  Box box(const CoordinateGrid& grid) const;

  std::array<std::int32_t, 3> min{INT32_MAX, INT32_MAX, INT32_MAX};
  std::array<std::int32_t, 3> max{INT32_MIN, INT32_MIN, INT32_MIN};
};

// The bounds of each block of rows. Files keep near points together, so a search skips most blocks.
class BlockBounds {
 public:
  // z may be null.
  BlockBounds(ConstRawCoordinates points, std::size_t count, const codec::ParallelFor& threads);

  RawBounds all() const;
  std::vector<std::size_t> rows_within(const RawBounds& area) const;

 private:
  static constexpr std::size_t block_rows = 1024;

  RawBounds measure(std::size_t block) const;
  std::size_t end_of(std::size_t block) const { return std::min(count_, (block + 1) * block_rows); }

  ConstRawCoordinates points_;
  std::size_t count_;
  std::vector<RawBounds> blocks_;
};

}  // namespace onepath::points::reading
