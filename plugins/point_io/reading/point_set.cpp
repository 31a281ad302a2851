#include "point_io/reading/point_set.hpp"

#include <cstring>

#include "point_io/reading/coordinates.hpp"

namespace onepath::points::reading {

PointSet::PointSet(std::span<const las::Field> fields, std::size_t count) : count_(count) {
  for (const las::Field& field : fields)
    columns_.push_back({field, std::make_unique_for_overwrite<std::byte[]>(count * field.size())});
}

std::size_t PointSet::size_in_bytes() const {
  std::size_t bytes = 0;
  for (const Column& column : columns_) bytes += sizeof column + count_ * column.field.size();
  return bytes;
}

const PointSet::Column* PointSet::find(const std::string& name) const {
  const auto found = std::find_if(columns_.begin(), columns_.end(),
                                  [&](const Column& column) { return column.field.name == name; });
  return found == columns_.end() ? nullptr : &*found;
}

std::vector<las::Target> PointSet::targets() const {
  std::vector<las::Target> all;
  all.reserve(columns_.size());
  for (const Column& column : columns_) all.push_back({column.field, column.data.get()});
  return all;
}

RawCoordinates PointSet::coordinates() const {
  const auto data = [&](std::size_t axis) {
    return reinterpret_cast<std::int32_t*>(columns_.at(axis).data.get());
  };
  return {data(0), data(1), data(2)};
}

CoordinateGrid PointSet::grid() const {
  CoordinateGrid grid;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    grid.scale[axis] = columns_.at(axis).field.scale;
    grid.offset[axis] = columns_.at(axis).field.bias;
  }
  return grid;
}

void PointSet::set_grid(const CoordinateGrid& grid) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    columns_.at(axis).field.scale = grid.scale[axis];
    columns_.at(axis).field.bias = grid.offset[axis];
  }
}

BlockBounds PointSet::measure(const codec::ParallelFor& threads) const {
  return {as_const(coordinates()), count_, threads};
}

PointSet PointSet::within(const Box& window, const BlockBounds& measured) const {
  const std::vector<std::size_t> rows = measured.rows_within(RawBounds::within(window, grid()));
  PointSet part;
  part.count_ = rows.size();
  for (const auto& [field, data] : columns_) {
    const std::size_t size = field.size();
    auto kept = std::make_unique_for_overwrite<std::byte[]>(rows.size() * size);
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::memcpy(&kept[i * size], &data[rows[i] * size], size);
    part.columns_.push_back({field, std::move(kept)});
  }
  return part;
}

}  // namespace onepath::points::reading
