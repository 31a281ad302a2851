// Some columns of a file's points, apart from any job.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "las/stored_points.hpp"
#include "point_io/reading/bounds.hpp"

namespace onepath::points::reading {

using ColumnNames = std::set<std::string>;

class PointSet {
 public:
  struct Column {
    las::Field field;
    std::unique_ptr<std::byte[]> data;
  };

  PointSet() = default;
  PointSet(std::span<const las::Field> fields, std::size_t count);  // x, y and z first; not filled

  std::size_t count() const { return count_; }
  std::size_t size_in_bytes() const;
  const Column* find(const std::string& name) const;
  std::vector<las::Target> targets() const;

  RawCoordinates coordinates() const;
  CoordinateGrid grid() const;
  void set_grid(const CoordinateGrid& grid);

  BlockBounds measure(const codec::ParallelFor& threads) const;
  PointSet within(const Box& window, const BlockBounds& measured) const;

 private:
  std::vector<Column> columns_;
  std::size_t count_ = 0;
};

}  // namespace onepath::points::reading
