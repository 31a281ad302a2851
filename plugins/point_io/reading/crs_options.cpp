#include "point_io/reading/crs_options.hpp"

#include <onepath/sdk/points.hpp>

#include "point_io/las_cloud.hpp"
#include "point_io/reading/coordinates.hpp"

namespace onepath::points::reading {
namespace {

void reproject_header_bounds(const Output& cloud, const Reprojection& reprojection) {
  auto min = cloud.attribute<std::vector<double>>("header_min");
  auto max = cloud.attribute<std::vector<double>>("header_max");
  if (!min || !max) return;
  const Box box = reprojected({{min->at(0), min->at(1)}, {max->at(0), max->at(1)}}, reprojection);
  if (box.is_empty()) return;
  std::copy(box.min.begin(), box.min.end(), min->begin());
  std::copy(box.max.begin(), box.max.end(), max->begin());
  cloud.set_attribute("header_min", *min);
  cloud.set_attribute("header_max", *max);
}

}  // namespace

std::vector<Param> CrsOptions::params() {
  return {{.name = "crs",
           .type = Type::string,
           .doc = "Reproject to this CRS: a code such as EPSG:2154, WKT or a PROJ string."},
          {.name = "source_crs",
           .type = Type::string,
           .doc = "The CRS that the points are in, if the file states none or a wrong one."}};
}

CrsOptions::CrsOptions(const Call& call)
    : call_(call),
      source_(call.optional_param<std::string>("source_crs")),
      target_(call.optional_param<std::string>("crs")) {}

std::string CrsOptions::key() const { return source_.value_or("") + " -> " + target_.value_or(""); }

const Reprojection* CrsOptions::reprojection(const StatedCrs& stated) const {
  if (!target_) return nullptr;
  return &Reprojection::between(call_, source_ ? *source_ : definition_of(stated), *target_);
}

StatedCrs CrsOptions::result(const StatedCrs& stated) const {
  if (target_) return describe_crs(call_, *target_);
  return source_ ? describe_crs(call_, *source_) : stated;
}

void CrsOptions::relabel(const Output& cloud) const {
  if (!source_ && !target_) return;
  const StatedCrs stated = StatedCrs::of(cloud);
  result(stated).assign_to(cloud);
  cloud.set_attribute(crs_changed_attribute, true);
  const Reprojection* move = reprojection(stated);
  if (move == nullptr) return;
  reproject_header_bounds(cloud, *move);
  mark_coordinates(cloud);
}

void CrsOptions::mark_coordinates(const Output& cloud) const {
  if (!target_) return;
  for (const char* name : axis_names) cloud.remove_attribute(name, in_records_attribute);
}

// Edges bend between the samples, by far less than the margin.
Box reprojected(const Box& box, const Reprojection& reprojection) {
  constexpr int parts = 4;
  constexpr double margin = 0.01;
  std::vector<Reprojection::Position> samples;
  for (int row = 0; row <= parts; ++row) {
    for (int column = 0; column <= parts; ++column) {
      samples.push_back(
          {box.min[0] + box.side(0) * column / parts, box.min[1] + box.side(1) * row / parts, 0});
    }
  }
  reprojection.transform(samples);
  Box image;
  for (const auto& [x, y, z] : samples) {
    if (std::isfinite(x + y)) image = image.joined({{x, y}, {x, y}});
  }
  return image.is_empty() ? image : image.widened(margin * std::max(image.side(0), image.side(1)));
}

void reproject(const Run& run, const Reprojection& reprojection) {
  const Output cloud = run.output();
  const RawCoordinates points = coordinates_of(cloud);
  set_grid(cloud, reprojection.apply(grid_of(cloud), as_const(points), points, count(cloud),
                                     run.codec_threads()));
  measure_extent(run);
  if (!reprojection.warning().empty()) run.warn(reprojection.warning());
}

}  // namespace onepath::points::reading
