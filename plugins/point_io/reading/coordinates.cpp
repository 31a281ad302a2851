#include "point_io/reading/coordinates.hpp"

#include <onepath/sdk/points.hpp>

namespace onepath::points::reading {

RawCoordinates coordinates_of(const Value& cloud) {
  const auto data = [&](const char* name) {
    return static_cast<std::int32_t*>(cloud[name].data());
  };
  return {data("x"), data("y"), data("z")};
}

CoordinateGrid grid_of(const Value& cloud) {
  return {{scale(cloud["x"]), scale(cloud["y"]), scale(cloud["z"])},
          {offset(cloud["x"]), offset(cloud["y"]), offset(cloud["z"])}};
}

void set_grid(const Output& cloud, const CoordinateGrid& grid) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cloud.set_attribute(axis_names[axis], "scale", grid.scale[axis]);
    cloud.set_attribute(axis_names[axis], "offset", grid.offset[axis]);
  }
}

void set_extent(const Output& cloud, const RawBounds& bounds, const Box& seams) {
  if (bounds.is_empty()) return;
  const CoordinateGrid grid = grid_of(cloud);
  const Box ground = bounds.box(grid).joined(seams);
  std::vector<double> extent = bounds.extent(grid);
  std::copy(ground.min.begin(), ground.min.end(), extent.begin());
  std::copy(ground.max.begin(), ground.max.end(), extent.begin() + 3);
  if (bounds.min[2] > bounds.max[2]) {
    extent[2] = cloud.attribute<std::vector<double>>("header_min").value().at(2);
    extent[5] = cloud.attribute<std::vector<double>>("header_max").value().at(2);
  }
  cloud.set_attribute("extent", extent);
}

// A buffer that is added under the name of one without data has none either.
void require_coordinates(const Output& cloud) {
  const CoordinateGrid grid = grid_of(cloud);
  for (const char* name : axis_names) {
    const Buffer planned = cloud[name];
    if (planned.data() != nullptr) continue;
    cloud.remove(name);
    cloud.add(name, planned.dtype(), planned.shape());
  }
  set_grid(cloud, grid);
}

void measure_extent(const Run& run) {
  const Output cloud = run.output();
  const RawCoordinates points = coordinates_of(cloud);
  if (points[0] == nullptr || points[1] == nullptr) return;
  set_extent(cloud, BlockBounds(as_const(points), count(cloud), run.codec_threads()).all());
}

}  // namespace onepath::points::reading
