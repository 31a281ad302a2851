#include "operators/geometry.hpp"

namespace onepath::image {
namespace {

bool is_affine(const Homography& map) { return map[6] == 0 && map[7] == 0 && map[8] == 1; }

Mapping mapping_of(const Geometry& geometry) {
  const Homography& map = geometry.to_source;
  Mapping mapping{};
  mapping.is_affine = is_affine(map);
  if (!mapping.is_affine) {
    std::ranges::copy(map, mapping.matrix);
    return mapping;
  }
  // Kernels step a little past the last pixel, where they fill nothing.
  const auto width = static_cast<double>(geometry.width + 128);
  const auto height = static_cast<double>(geometry.height + 128);
  for (const int row : {0, 3}) {
    if (!(std::abs(map[row]) * width + std::abs(map[row + 1]) * height + std::abs(map[row + 2]) <
          Coordinate::farthest)) {
      throw Error("the result would reach more than 2^30 pixels from the source");
    }
  }
  for (int i = 0; i < 6; ++i) mapping.steps[i] = Coordinate::of(map[i]).bits;
  return mapping;
}

// Pixels that land on pixels are copied, and so keep even the colours under a clear alpha.
Interpolation interpolation_of(const Geometry& geometry, const Mapping& mapping) {
  const auto is_whole = [](std::int64_t step) { return static_cast<std::uint32_t>(step) == 0; };
  return mapping.is_affine && std::ranges::all_of(mapping.steps, is_whole) ? Interpolation::nearest
                                                                           : geometry.interpolation;
}

}  // namespace

void move_georeferencing(const Plan& plan, const Homography& to_source) {
  const auto old = plan.input().attribute<std::vector<double>>("geotransform");
  if (!old) return;
  if (!is_affine(to_source) || old->size() != 6)
    return plan.output().remove_attribute("geotransform");
  // A geotransform counts from a pixel's corner, and the map from its centre.
  const double left = to_source[2] + (1 - to_source[0] - to_source[1]) / 2;
  const double top = to_source[5] + (1 - to_source[3] - to_source[4]) / 2;
  std::vector<double> moved;
  for (const double* g : {old->data(), old->data() + 3}) {
    moved.insert(moved.end(),
                 {g[0] + left * g[1] + top * g[2], to_source[0] * g[1] + to_source[3] * g[2],
                  to_source[1] * g[1] + to_source[4] * g[2]});
  }
  plan.output().set_attribute("geotransform", moved);
}

void plan_warp(const Plan& plan, const Geometry& geometry) {
  const Mapping mapping = mapping_of(geometry);
  const Interpolation interpolation = interpolation_of(geometry, mapping);
  const Image input =
      interpolation == Interpolation::nearest ? read_input_of_any_type(plan) : read_input(plan);
  const Warp task{.to = input,
                  .mapping = mapping,
                  .weighting = input.weighting(true),
                  .interpolation = interpolation};
  constexpr double nanoseconds[] = {2, 7, 9};
  add_output(plan, {input.dtype, geometry.width, geometry.height, input.channels},
             task.is_common() ? 1 : nanoseconds[static_cast<int>(interpolation)]);
  move_georeferencing(plan, geometry.to_source);
  plan.allow_tiles();
}

void queue_warp(const Run& run, Queue& queue, const Geometry& geometry) {
  const Image input(run.input());
  const Mapping mapping = mapping_of(geometry);
  queue.add(Warp{input, Image(run.output()), mapping, geometry.border, input.weighting(true),
                 interpolation_of(geometry, mapping)});
}

// A region's source lies between those of its corners, unless the horizon runs through it.
Region warp_source(const Call& call, const Geometry& geometry, Region region) {
  const Image input(call.input());
  const Mapping mapping = mapping_of(geometry);
  std::vector<int> columns;
  std::vector<int> rows;
  int in_front = 0;
  int behind = 0;
  for (const auto y :
       {static_cast<int>(region.rows.begin), static_cast<int>(region.rows.end - 1)}) {
    for (const auto x :
         {static_cast<int>(region.columns.begin), static_cast<int>(region.columns.end - 1)}) {
      columns.push_back(mapping.at(x, y).x.floor());
      rows.push_back(mapping.at(x, y).y.floor());
      in_front += mapping.is_affine || mapping.depth_at(x, y) > 0 ? 1 : 0;
      behind += !mapping.is_affine && mapping.depth_at(x, y) < 0 ? 1 : 0;
    }
  }
  if (in_front != 4 && behind != 4) return call.input()[pixels_buffer].window();
  const int margin = mapping.is_affine ? 1 : 2;  // for cubic taps, and for rounding
  const auto range = [&](const std::vector<int>& places, int size) {
    return source_range(std::ranges::min(places) - margin, std::ranges::max(places) + 2 + margin,
                        size, geometry.border.mode);
  };
  return {range(rows, input.y.size), range(columns, input.x.size)};
}

}  // namespace onepath::image
