#include "converters.hpp"

#include <fmt/core.h>

#include <map>

namespace onepath::pdal {
namespace {

void pass_on(Stage&, Flow&) {}
void discard(Stage&, Flow& flow) { flow.view.is_delivered = true; }

const std::map<std::string, Converter> converters{
    {"readers.copc", {read_copc}},
    {"readers.las", {read_las}},
    {"readers.ply", {read_ply}},
    {"readers.text", {read_text}},
    {"filters.assign", {assign}},
    {"filters.colorization", {colorize}},
    {"filters.covariancefeatures", {add_covariance_features}},
    {"filters.crop", {crop}},
    {"filters.decimation", {decimate}},
    {"filters.eigenvalues", {add_eigenvalues}},
    {"filters.expression", {keep_expression}},
    {"filters.ferry", {ferry}},
    {"filters.groupby", {split_by_dimension}},
    {"filters.hag_nn", {add_heights}},
    {"filters.head", {keep_head}},
    {"filters.merge", {pass_on, Converter::Kind::joiner}},
    {"filters.nndistance", {add_neighbor_distance}},
    {"filters.normal", {add_normals}},
    {"filters.outlier", {find_outliers}},
    {"filters.radialdensity", {add_radial_density}},
    {"filters.range", {keep_ranges}},
    {"filters.reprojection", {reproject}},
    {"filters.returns", {keep_returns}},
    {"filters.smrf", {find_ground}},
    {"filters.splitter", {split_by_grid}},
    {"filters.stats", {summarize}},
    {"filters.transformation", {transform}},
    {"filters.voxelcenternearestneighbor", {keep_nearest_center}},
    {"filters.voxelcentroidnearestneighbor", {keep_nearest_centroid}},
    {"filters.voxeldownsize", {downsize}},
    {"writers.copc", {write_copc, Converter::Kind::point_writer}},
    {"writers.gdal", {write_raster, Converter::Kind::joiner}},
    {"writers.las", {write_las, Converter::Kind::point_writer}},
    {"writers.null", {discard}},
    {"writers.ply", {write_ply, Converter::Kind::point_writer}},
    {"writers.text", {write_text, Converter::Kind::point_writer}},
};

const std::map<std::string, const char*> nearest_stages{
    {"filters.chipper", "filters.splitter"}, {"filters.csf", "filters.smrf"},
    {"filters.divider", "filters.splitter"}, {"filters.elm", "filters.outlier"},
    {"filters.hag_dem", "filters.hag_nn"},   {"filters.hag_delaunay", "filters.hag_nn"},
    {"filters.pmf", "filters.smrf"},         {"filters.sample", "filters.voxeldownsize"}};

const std::set<std::string> streaming_stages{
    "readers.las",          "readers.ply",   "readers.text",           "filters.assign",
    "filters.colorization", "filters.crop",  "filters.decimation",     "filters.expression",
    "filters.ferry",        "filters.head",  "filters.merge",          "filters.range",
    "filters.reprojection", "filters.stats", "filters.transformation", "filters.voxeldownsize",
    "writers.gdal",         "writers.las",   "writers.null",           "writers.text"};

}  // namespace

void View::reproject_in(Json& writer) const {
  if (!awaits_crs) return;
  if (!source_crs.empty()) writer["source_crs"] = source_crs;
  writer["crs"] = crs;
}

void Flow::add(Json step, const std::optional<Formula>& where,
               std::vector<std::size_t> other_inputs) {
  if (where) step["where"] = where->text;
  other_inputs.insert(other_inputs.begin(), view.step);
  view.step = draft.add(std::move(step), std::move(other_inputs));
  view.is_delivered = false;
}

void Flow::add_formula(const std::string& column, const std::string& formula) {
  add({{"op", "expr"}, {"column", column}, {"formula", formula}});
  view.made.insert(lower_case(column));
}

void Flow::select(const std::vector<std::string>& dropped, const Json& new_names) {
  Json step{{"op", "points.select"}};
  if (!dropped.empty()) step["drop"] = dropped;
  if (!new_names.empty()) step["rename"] = new_names;
  for (const Json& name : new_names) view.made.insert(lower_case(name.get<std::string>()));
  add(step);
}

void Flow::branch(Json step) {
  Flow side{draft, surroundings, view};
  side.add(std::move(step));
  branches.push_back(side.view);
}

const Converter* converter_of(const std::string& type) {
  const auto found = converters.find(type);
  return found == converters.end() ? nullptr : &found->second;
}

bool can_stream(const std::string& type) { return streaming_stages.contains(type); }

std::string why_no_converter(const std::string& type) {
  if (type.starts_with("readers.")) return "only LAS, LAZ, COPC, PLY and text are read";
  if (type.starts_with("writers.")) return "only LAS, LAZ, COPC, PLY, text and GeoTIFF are written";
  const auto nearest = nearest_stages.find(type);
  if (nearest == nearest_stages.end()) return "no operator does this";
  return fmt::format("no operator does this; the nearest stage that converts is {}",
                     nearest->second);
}

}  // namespace onepath::pdal
