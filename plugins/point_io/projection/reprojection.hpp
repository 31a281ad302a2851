// Moves points from one CRS to another, on the host.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "files/parallel_for.hpp"
#include "point_io/projection/crs.hpp"
#include "point_io/projection/grid.hpp"

namespace onepath::points {

// x is east and y is north, whatever order a CRS gives its axes. Safe on any thread.
class Reprojection {
 public:
  using Position = std::array<double, 3>;

  // The batch's one for these two definitions. Plans may call it.
  static const Reprojection& between(const Call& call, const std::string& source,
                                     const std::string& target);

  Reprojection(const std::string& source, const std::string& target);
  Reprojection(const Reprojection&) = delete;
  Reprojection& operator=(const Reprojection&) = delete;
  ~Reprojection();

  // For the user, if PROJ can only approximate this transformation. Otherwise empty.
  const std::string& warning() const;

  // In place. One that cannot be transformed becomes infinite.
  void transform(std::span<Position> positions) const;

  // Fills `to`, which may be `from`, and returns its grid. Throws if a point cannot be transformed.
  CoordinateGrid apply(const CoordinateGrid& grid, ConstRawCoordinates from, RawCoordinates to,
                       std::size_t count, const codec::ParallelFor& parallel_for) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace onepath::points
