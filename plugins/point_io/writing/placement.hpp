// The coordinates that a file gets: the cloud's, or in another CRS, or on another grid.
#pragma once

#include <onepath/sdk.hpp>

#include <memory>
#include <optional>

#include "point_io/projection/crs.hpp"
#include "point_io/projection/grid.hpp"

namespace onepath::points::writing {

class Placement {
 public:
  static std::vector<Param> params();
  static void check(const Call& call);
  static void plan(const Plan& plan);

  explicit Placement(const Run& run);

  // Whether `raw` holds new integers, which take the place of the columns x, y and z.
  bool is_moved() const { return moved_ != nullptr; }
  const std::int32_t* raw(std::size_t axis) const { return moved_.get() + axis * count_; }
  const CoordinateGrid& grid() const { return grid_; }

  // Absent if the records of the file that was read still state the CRS.
  const std::optional<StatedCrs>& new_crs() const { return new_crs_; }

 private:
  std::size_t count_;
  CoordinateGrid grid_;
  std::unique_ptr<std::int32_t[]> moved_;
  std::optional<StatedCrs> new_crs_;
};

}  // namespace onepath::points::writing
