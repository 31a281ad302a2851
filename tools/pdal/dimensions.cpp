#include "dimensions.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace onepath::pdal {
namespace {

const std::map<std::string, Dimension> las_fields{
    {"x", {"x"}},
    {"y", {"y"}},
    {"z", {"z"}},
    {"intensity", {"intensity", true}},
    {"returnnumber", {"return_number", true}},
    {"numberofreturns", {"number_of_returns", true}},
    {"scandirectionflag", {"scan_direction_flag", true}},
    {"edgeofflightline", {"edge_of_flight_line", true}},
    {"classification", {"classification", true}},
    {"synthetic", {"synthetic", true}},
    {"keypoint", {"key_point", true}},
    {"withheld", {"withheld", true}},
    {"userdata", {"user_data", true}},
    {"pointsourceid", {"point_source_id", true}},
    {"overlap", {"overlap", true, "uint8"}},
    {"scanchannel", {"scanner_channel", true, "uint8"}},
    {"gpstime", {"gps_time", false, "float64"}},
    {"red", {"red", true, "uint16"}},
    {"green", {"green", true, "uint16"}},
    {"blue", {"blue", true, "uint16"}},
    {"infrared", {"nir", true, "uint16"}},
};

const std::set<std::string> formula_keywords{"and", "else", "if", "not", "or", "None"};

}  // namespace

Dimension dimension_named(const std::string& name) {
  const std::string key = lower_case(name);
  if (key == "scananglerank" || key == "classflags") {
    throw Unconvertible(fmt::format("no one column holds {} in every point format", name));
  }
  const auto found = las_fields.find(key);
  return found == las_fields.end() ? Dimension{name, false, "float64"} : found->second;
}

std::vector<std::string> columns_named(const std::vector<std::string>& names) {
  std::vector<std::string> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(dimension_named(name).column);
  return columns;
}

Formula value_of(const std::string& name, Stage& stage) {
  if (lower_case(name) == "scananglerank") {
    stage.note("",
               "ScanAngleRank becomes scan_angle * 0.006, as in point formats 6 to 10; for the "
               "others, write scan_angle_rank");
    return combine({"scan_angle"}, "*", constant(0.006));
  }
  const Dimension dimension = dimension_named(name);
  return {formula_keywords.contains(name) ? fmt::format("`{}`", name) : dimension.column,
          Formula::Binding::atom, dimension.is_whole ? Formula::Type::whole : Formula::Type::real};
}

}  // namespace onepath::pdal
