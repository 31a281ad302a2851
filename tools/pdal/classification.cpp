// The stages that find noise, the ground, and the height above it.
#include "converters.hpp"
#include "dimensions.hpp"
#include "expression.hpp"

namespace onepath::pdal {
namespace {

// The points that take part: those that meet `where`, and that nothing else sets aside.
std::optional<Formula> take_candidates(Stage& stage) {
  std::vector<Formula> tests;
  if (const auto where = take_where(stage)) tests.push_back(*where);
  if (stage.has("ignore")) {
    const auto ignored = parse_ranges(stage.list("ignore"), stage);
    if (!ignored) throw Unconvertible("it ignores every point");
    tests.push_back(negation(*ignored));
  }
  if (const auto flags = stage.text("classbits")) {
    Scanner scanner(*flags);
    do {
      tests.push_back(combine(value_of(scanner.name(), stage), "==", constant(0)));
    } while (scanner.accept("|") || scanner.accept(","));
    scanner.expect_end();
  }
  return tests.empty() ? std::nullopt : std::optional(combine_all(tests, "and"));
}

}  // namespace

void find_outliers(Stage& stage, Flow& flow) {
  Json step{{"op", "points.outliers"}};
  const std::string method = lower_case(stage.text("method").value_or("statistical"));
  step["method"] = method;
  if (method == "radius") {
    stage.carry({"radius", "min_k"}, step);
    stage.waive({"mean_k", "multiplier"}, "this method does not use it");
  } else {
    stage.carry({"mean_k", "multiplier"}, step);
    stage.waive({"radius", "min_k"}, "this method does not use it");
  }
  stage.carry({"class"}, step);
  flow.add(step, take_where(stage));
}

void find_ground(Stage& stage, Flow& flow) {
  Json step{{"op", "points.ground"}};
  stage.carry(
      {"cell", "slope", "window", "threshold", "scalar", "cut", "ground_class", "other_class"},
      step);
  if (stage.has("returns")) step["returns"] = stage.list("returns");
  if (const auto only = stage.flag("only_ground")) step["only_ground"] = *only;
  step["origin"] = "minimum";
  stage.waive({"dir"}, "it only makes PDAL save rasters for debugging");
  flow.add(step, take_candidates(stage));
}

void add_heights(Stage& stage, Flow& flow) {
  Json step{{"op", "points.height_above_ground"}};
  stage.carry({"count", "max_distance", "class"}, step);
  if (step.value("max_distance", 1.0) == 0) step.erase("max_distance");  // PDAL's "no limit"
  if (const auto allowed = stage.flag("allow_extrapolation"))
    step["allow_extrapolation"] = *allowed;
  flow.add(step, take_where(stage));
  flow.select({}, {{"height_above_ground", "HeightAboveGround"}});
}

}  // namespace onepath::pdal
