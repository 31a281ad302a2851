// The stages that read or write a raster.
#include <fmt/core.h>

#include "converters.hpp"
#include "dimensions.hpp"
#include "expression.hpp"
#include "file_names.hpp"

namespace onepath::pdal {
namespace {

constexpr double most_bands = 1024;

// Bands that one step can copy, since they have one scale and one type.
struct Bands {
  double scale;
  bool is_whole;
  std::vector<std::string> columns{};  // for each band, or empty
};

// Each text is like Red:1:256, where the band and the scale may be left out.
std::vector<Bands> parse_bands(const std::vector<std::string>& texts) {
  std::vector<Bands> groups;
  double band = 0;
  for (const std::string& text : texts) {
    Scanner scanner(text);
    const Dimension target = dimension_named(scanner.name());
    band = scanner.accept(":") ? scanner.accept_number().value_or(band + 1) : band + 1;
    if (band < 1 || band > most_bands) scanner.refuse("there is no such band");
    const double scale = scanner.accept(":") ? scanner.accept_number().value_or(1) : 1;
    scanner.expect_end();

    const auto place = static_cast<std::size_t>(band) - 1;
    if (groups.empty() || groups.back().scale != scale ||
        groups.back().is_whole != target.is_whole || place < groups.back().columns.size()) {
      groups.push_back({scale, target.is_whole});
    }
    groups.back().columns.resize(place);
    groups.back().columns.push_back(target.column);
  }
  return groups;
}

// PDAL's bands have this order, however they are listed.
Json take_statistics(Stage& stage) {
  std::vector<std::string> asked = stage.list("output_type");
  const bool wants_all = asked.empty() || std::erase(asked, "all") > 0;
  Json statistics = Json::array();
  for (const char* name : {"min", "max", "mean", "idw", "count", "stdev"}) {
    if (std::erase(asked, name) > 0 || wants_all) statistics.push_back(name);
  }
  for (const std::string& name : asked)
    stage.gap("output_type", fmt::format("no counterpart of the statistic '{}'", name));
  return statistics;
}

Json take_origin(Stage& stage, const Flow& flow) {
  if (const auto origin = stage.pair("origin_x", "origin_y")) return *origin;
  const bool streams = flow.surroundings.streams;
  stage.note("", fmt::format("the grid starts at {}; without 'origin' it lies on multiples of the "
                             "resolution, so that tiles join",
                             streams ? "the first point, as when PDAL streams"
                                     : "the least x and y, as under PDAL's --nostream"));
  return streams ? "first_point" : "minimum";
}

void take_gdal_options(Stage& stage) {
  const std::set<std::string> harmless{
      "bigtiff",   "blockxsize", "blockysize",       "interleave",   "num_threads",
      "predictor", "tiled",      "compress=deflate", "compress=lzw", "compress=none",
      "zlevel",    "zstd_level", "compress=zstd"};
  for (const std::string& item : stage.list("gdalopts")) {
    const std::string option = lower_case(item);
    if (harmless.contains(option) || harmless.contains(option.substr(0, option.find('=')))) {
      stage.note("gdalopts", fmt::format("{} is left out: it changes no pixel", item));
    } else {
      stage.gap("gdalopts", fmt::format("no counterpart of {}", item));
    }
  }
}

// A raster has the CRS of its points, which only their readers can set.
void take_raster_crs(Stage& stage, Flow& flow) {
  const auto crs = stage.text("override_srs");
  if (!crs || crs == flow.view.crs) return;
  if (flow.surroundings.writers > 1 || !flow.view.crs.empty()) {
    return stage.gap("override_srs",
                     "'override_srs' can become only the reader's 'source_crs', which would alter "
                     "another output or a reprojection");
  }
  for (const std::size_t reader : flow.draft.point_readers_of(flow.view.step))
    flow.draft[reader]["source_crs"] = *crs;
}

}  // namespace

// points.colorize would stretch 8 bits to 16, so the bands are scaled and widened before it.
void colorize(Stage& stage, Flow& flow) {
  const std::string raster = stage.required("raster");
  if (!is_plain_file(raster)) throw Unconvertible("onepath reads only local files");
  const std::size_t image = flow.draft.add(
      {{"op", "image.read"}, {"path", path_from(flow.surroundings.pipeline_folder, raster)}}, {});
  std::vector<std::string> texts = stage.list("dimensions");
  if (texts.empty()) texts = {"Red", "Green", "Blue"};
  const auto where = take_where(stage);
  for (const Bands& bands : parse_bands(texts)) {
    const Formula value = combine({"x"}, "*", constant(bands.scale));
    const char* dtype = bands.is_whole ? "uint16" : "float64";
    const std::size_t scaled =
        flow.draft.add({{"op", "expr"}, {"formula", value.text}, {"dtype", dtype}}, {image});
    flow.add({{"op", "points.colorize"}, {"bands", bands.columns}}, where, {scaled});
    for (const std::string& column : bands.columns) flow.view.made.insert(lower_case(column));
  }
}

void write_raster(Stage& stage, Flow& flow) {
  if (lower_case(stage.text("gdaldriver").value_or("gtiff")) != "gtiff")
    throw Unconvertible("of GDAL's drivers, only GTiff has a counterpart");
  Json step{{"op", "points.rasterize"},
            {"resolution", json_number(stage.required_number("resolution"))},
            {"statistic", take_statistics(stage)},
            {"origin", take_origin(stage, flow)}};
  if (stage.take_if("data_type", {"float", "float32"})) step["dtype"] = "float32";
  stage.take_if("data_type", {"double", "float64"});
  if (const auto name = stage.text("dimension")) step["column"] = dimension_named(*name).column;
  if (const auto is_binned = stage.flag("binmode")) step["binmode"] = *is_binned;
  stage.carry({"radius", "power", "window_size", "nodata"}, step);
  take_gdal_options(stage);
  take_raster_crs(stage, flow);
  stage.waive({"pdal_metadata"}, "it only adds PDAL's own records");
  stage.waive({"allow_empty"}, "a raster of no points is always written");

  Flow raster{flow.draft, flow.surroundings, flow.view};
  raster.add(step, take_where(stage));
  raster.add({{"op", "image.write"}, {"path", take_path(stage, flow, {"tif", "tiff"})}});
  flow.view.is_delivered = true;
}

}  // namespace onepath::pdal
