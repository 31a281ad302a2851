// The stages that drop, split or count points.
#include <fmt/core.h>

#include "converters.hpp"
#include "dimensions.hpp"
#include "expression.hpp"

namespace onepath::pdal {
namespace {

// Each test gives a cloud of its own. Points that fail the stage's `where` are kept untested.
void keep_passing(const std::vector<Formula>& tests, Stage& stage, Flow& flow) {
  const auto where = tests.size() == 1 ? take_where(stage) : std::nullopt;
  for (const Formula& test : tests) {
    const Formula condition = where ? combine(negation(*where), "or", test) : test;
    flow.branch({{"op", "points.filter"}, {"where", condition.text}});
  }
}

// ([xmin, xmax], [ymin, ymax]), with z or without
std::vector<double> read_intervals(Scanner& scanner) {
  std::vector<double> lows;
  std::vector<double> highs;
  do {
    scanner.expect("[");
    lows.push_back(scanner.number());
    scanner.expect(",");
    highs.push_back(scanner.number());
    scanner.expect("]");
  } while (scanner.accept(","));
  scanner.expect(")");
  lows.insert(lows.end(), highs.begin(), highs.end());
  return lows;
}

Json box_of_object(Json object) {
  Json box = Json::array();
  for (const char* key : {"minx", "miny", "minz", "maxx", "maxy", "maxz"}) {
    if (object.contains(key)) box.push_back(object[key]);
    object.erase(key);
  }
  if (object.empty()) return box;
  throw Unconvertible(fmt::format("no counterpart of '{}' in 'bounds'", object.begin().key()));
}

Json parse_box(const std::string& text) {
  Json json = Json::parse(text, nullptr, false);
  if (json.is_array()) return json;
  if (json.is_object()) return box_of_object(json);
  Scanner scanner(text);
  scanner.expect("(");
  Json box = Json::array();
  for (const double value : read_intervals(scanner)) box.push_back(json_number(value));
  if (scanner.accept("/")) throw Unconvertible("'bounds' must be in the points' own CRS");
  scanner.expect_end();
  return box;
}

// A circle or a sphere, without its rim.
Formula take_ball(Stage& stage) {
  Scanner scanner(stage.required("point"));
  if (!scanner.accept_word("point")) scanner.refuse("expected POINT");
  scanner.accept_word("z");
  scanner.expect("(");
  std::vector<Formula> squares;
  for (const char* axis : {"x", "y", "z"}) {
    const auto centre = squares.size() < 2 ? scanner.number() : scanner.accept_number();
    if (!centre) break;
    const Formula offset = combine({axis}, "-", constant(*centre));
    squares.push_back(call("square", {offset}, Formula::Type::real));
  }
  scanner.expect(")");
  scanner.expect_end();
  const Formula distance = constant(stage.number("distance").value_or(0));
  return combine(combine_all(squares, "+"), "<", call("square", {distance}, Formula::Type::real));
}

void keep_nearest(const char* mode, const char* corner, Stage& stage, Flow& flow) {
  Json step{{"op", "points.voxel"}, {"mode", mode}, {"cell", 1}};
  stage.carry({"cell"}, step);
  stage.gap("", fmt::format("PDAL's voxels start at {}; give that as the step's 'origin'", corner));
  flow.add(step, take_where(stage));
}

void add_split(Json step, Flow& flow) {
  flow.add(std::move(step));
  flow.view.has_parts = true;
}

}  // namespace

std::optional<Json> take_region(Stage& stage) {
  const auto bounds = stage.text("bounds");
  const auto polygon = stage.text("polygon");
  if (bounds && polygon) throw Unconvertible("only one of 'bounds' and 'polygon' converts");
  if (!bounds && !polygon) return std::nullopt;
  Json step{{"op", "points.crop"}};
  if (bounds) step["box"] = parse_box(*bounds);
  if (polygon) {
    const Json geometry = Json::parse(*polygon, nullptr, false);
    step["polygon"] = geometry.is_object() ? geometry : Json(*polygon);
  }
  return step;
}

void keep_expression(Stage& stage, Flow& flow) {
  stage.require("expression");
  std::vector<Formula> tests;
  for (const std::string& text : stage.texts("expression"))
    tests.push_back(parse_condition(text, stage));
  keep_passing(tests, stage, flow);
}

void keep_ranges(Stage& stage, Flow& flow) {
  stage.require("limits");
  if (const auto test = parse_ranges(stage.list("limits"), stage))
    keep_passing({*test}, stage, flow);
}

void keep_returns(Stage& stage, Flow& flow) {
  const std::vector<std::pair<std::string, std::string>> groups{
      {"first", "ReturnNumber == 1 && NumberOfReturns > 1"},
      {"intermediate", "ReturnNumber > 1 && ReturnNumber < NumberOfReturns"},
      {"last", "ReturnNumber == NumberOfReturns && NumberOfReturns > 1"},
      {"only", "NumberOfReturns == 1"}};
  std::vector<std::string> asked = stage.list("groups");
  if (asked.empty()) asked = {"last"};
  std::vector<Formula> tests;
  for (const auto& [group, condition] : groups) {
    if (std::erase(asked, group) > 0) tests.push_back(parse_condition(condition, stage));
  }
  if (!asked.empty()) throw Unconvertible(fmt::format("unknown group '{}'", asked.front()));
  keep_passing(tests, stage, flow);
}

void crop(Stage& stage, Flow& flow) {
  const bool outside = stage.flag("outside").value_or(false);
  if (std::optional<Json> step = take_region(stage)) {
    if (outside) (*step)["outside"] = true;
    return flow.add(*step, take_where(stage));
  }
  if (!stage.has("point")) throw Unconvertible("it has no 'bounds', 'polygon' or 'point'");
  const Formula inside = take_ball(stage);
  keep_passing({outside ? negation(inside) : inside}, stage, flow);
}

void decimate(Stage& stage, Flow& flow) {
  Json step{{"op", "points.decimate"}, {"step", 1}};
  stage.carry({"step", "offset", "limit"}, step);
  flow.add(step, take_where(stage));
}

void keep_head(Stage& stage, Flow& flow) {
  const char* end = stage.flag("invert").value_or(false) ? "offset" : "limit";
  const Json count = json_number(stage.number("count").value_or(10));
  flow.add({{"op", "points.decimate"}, {"step", 1}, {end, count}}, take_where(stage));
}

void downsize(Stage& stage, Flow& flow) {
  Json step{{"op", "points.voxel"},
            {"mode", lower_case(stage.text("mode").value_or("center"))},
            {"origin", "first_point"}};
  stage.carry({"cell"}, step);
  flow.add(step, take_where(stage));
}

void keep_nearest_center(Stage& stage, Flow& flow) {
  keep_nearest("nearest_center", "the least x, y and z", stage, flow);
}

void keep_nearest_centroid(Stage& stage, Flow& flow) {
  keep_nearest("nearest_centroid", "the first point", stage, flow);
}

void split_by_grid(Stage& stage, Flow& flow) {
  Json step{{"op", "points.split"}, {"origin", "first_point"}};
  stage.carry({"length"}, step);
  stage.take_if("buffer", {"0", "0.0"});
  if (const auto origin = stage.pair("origin_x", "origin_y")) step["origin"] = *origin;
  add_split(step, flow);
}

void split_by_dimension(Stage& stage, Flow& flow) {
  const std::string column = dimension_named(stage.required("dimension")).column;
  add_split({{"op", "points.split"}, {"column", column}}, flow);
}

void summarize(Stage& stage, Flow& flow) {
  Json step{{"op", "points.stats"}};
  if (stage.has("dimensions")) step["columns"] = columns_named(stage.list("dimensions"));
  for (const char* option : {"enumerate", "count"}) {
    for (const std::string& column : columns_named(stage.list(option))) {
      if (std::ranges::count(step["counts"], Json(column)) == 0) step["counts"].push_back(column);
    }
  }
  stage.take_if("advanced", {"false"});
  flow.add(step, take_where(stage));
  flow.view.is_delivered = true;
}

}  // namespace onepath::pdal
