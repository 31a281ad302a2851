// The stages that describe a point's neighbourhood. They become points.features, and formulas on
// its columns wherever PDAL defines a feature otherwise.
#include <fmt/args.h>
#include <fmt/format.h>

#include "converters.hpp"
#include "expression.hpp"
#include "pipeline/place.hpp"

namespace onepath::pdal {
namespace {

using Columns = std::vector<std::string>;

const Columns eigenvalue_columns{"eigenvalue_1", "eigenvalue_2", "eigenvalue_3", "neighbor_count"};

// PDAL's covariance divides by one less than the number of neighbours.
constexpr const char* unbiased = "neighbor_count / (neighbor_count - 1)";
constexpr const char* eigenvalue_total = "(eigenvalue_1 + eigenvalue_2 + eigenvalue_3)";

// In terms of l1 >= l2 >= l3, which depend on `mode`. r1, r2 and r3 are in the same ratios.
const std::vector<std::pair<std::string, std::string>> covariance_features{
    {"Linearity", "({r1} - {r2}) / {r1}"},
    {"Planarity", "({r2} - {r3}) / {r1}"},
    {"Scattering", "{r3} / {r1}"},
    {"Omnivariance", "cbrt({l1} * {l2} * {l3})"},
    {"Anisotropy", "({r1} - {r3}) / {r1}"},
    {"Eigenentropy",
     "-({l1} * log({l1}) + {l2} * log(max({l2}, 1e-30)) + {l3} * log(max({l3}, 1e-30)))"},
    {"EigenvalueSum", "{sum}"},
    {"SurfaceVariation", "{l3} / {sum}"},
    {"DemantkeVerticality", "1 - normal_z"}};

// PDAL's `knn` leaves the point itself out, and our `k` counts it. True if it is by radius.
bool add_search(Stage& stage, Flow& flow, double default_knn, const Columns& features) {
  Json step{{"op", "points.features"}};
  const double radius = stage.number("radius").value_or(0);
  if (radius > 0) {
    step["radius"] = json_number(radius);
    stage.waive({"knn", "stride"}, "'radius' takes its place");
  } else {
    step["k"] = json_number(stage.number("knn").value_or(default_knn) + 1);
    stage.take_if("stride", {"1"});
    stage.waive({"min_k"}, "it counts only with 'radius'");
  }
  step["features"] = features;
  flow.add(step, take_where(stage));
  return radius > 0;
}

// The condition under which PDAL computes anything for a point. The others get 0.
std::string add_eigenvalue_search(Stage& stage, Flow& flow, double default_knn,
                                  const Columns& features) {
  if (!add_search(stage, flow, default_knn, features)) return "eigenvalue_1 > 0";
  return fmt::format("eigenvalue_1 > 0 and neighbor_count >= {}",
                     stage.number("min_k").value_or(3));
}

void add_guarded(Flow& flow, const std::string& column, const std::string& condition,
                 const std::string& formula) {
  flow.add_formula(column, fmt::format("where({}, {}, 0)", condition, formula));
}

std::string spelt_out(const std::string& pattern, const std::string& mode) {
  const auto root = [&](const std::string& value) {
    return mode == "sqrt" ? fmt::format("sqrt({})", value) : value;
  };
  fmt::dynamic_format_arg_store<fmt::format_context> terms;
  terms.push_back(fmt::arg("sum", fmt::format("({} * {})", eigenvalue_total, unbiased)));
  for (int i = 1; i <= 3; ++i) {
    const std::string value = fmt::format("eigenvalue_{}", i);
    const std::string scaled = mode == "normalized"
                                   ? fmt::format("{} / {}", value, eigenvalue_total)
                                   : fmt::format("{} * {}", value, unbiased);
    terms.push_back(fmt::arg(fmt::format("r{}", i).c_str(), root(value)));
    terms.push_back(fmt::arg(fmt::format("l{}", i).c_str(),
                             mode == "sqrt" ? root(scaled) : fmt::format("({})", scaled)));
  }
  return fmt::vformat(pattern, terms);
}

// In lower case.
std::set<std::string> take_feature_set(Stage& stage) {
  std::set<std::string> asked;
  for (const std::string& name : stage.list("feature_set")) asked.insert(lower_case(name));
  if (asked.empty() || asked.erase("dimensionality") > 0)
    asked.insert({"linearity", "planarity", "scattering", "verticality"});
  if (asked.erase("all") > 0) {
    for (const auto& feature : covariance_features) asked.insert(lower_case(feature.first));
    asked.insert({"verticality", "density"});
  }
  if (asked.erase("verticality") > 0) {
    stage.gap("feature_set",
              "Verticality weighs all three eigenvectors, and points.features gives only the "
              "normal; DemantkeVerticality, 1 - |normal_z|, does convert");
  }
  return asked;
}

}  // namespace

void add_normals(Stage& stage, Flow& flow) {
  const Json names{{"normal_x", "NormalX"},
                   {"normal_y", "NormalY"},
                   {"normal_z", "NormalZ"},
                   {"curvature", "Curvature"}};
  Columns features = core::keys_of(names);
  const bool has_radius = stage.has("radius");
  if (has_radius) features.emplace_back("neighbor_count");
  add_search(stage, flow, 8, features);
  stage.take_if("refine", {"false"});
  if (!stage.flag("always_up").value_or(true))
    stage.note("always_up", "normals still point up, where PDAL's have either sign");
  if (!has_radius) return flow.select({}, names);
  for (const std::string& column : core::keys_of(names))
    add_guarded(flow, column, "neighbor_count >= 3", column);
  flow.select({"neighbor_count"}, names);
}

void add_eigenvalues(Stage& stage, Flow& flow) {
  const std::string condition = add_eigenvalue_search(stage, flow, 8, eigenvalue_columns);
  const std::string mode = stage.flag("normalize").value_or(false) ? "normalized" : "raw";
  add_guarded(flow, "Eigenvalue0", condition, spelt_out("{l3}", mode));
  add_guarded(flow, "Eigenvalue1", condition, spelt_out("{l2}", mode));
  add_guarded(flow, "Eigenvalue2", condition, spelt_out("{l1}", mode));
  flow.select(eigenvalue_columns, {});
}

void add_covariance_features(Stage& stage, Flow& flow) {
  const std::string mode = lower_case(stage.text("mode").value_or("sqrt"));
  if (mode != "raw" && mode != "sqrt" && mode != "normalized")
    throw Unconvertible(fmt::format("unknown mode '{}'", mode));
  stage.waive({"threads"}, "--threads sets them for the whole run");
  stage.take_if("optimized", {"false"});

  std::set<std::string> asked = take_feature_set(stage);
  Columns columns = eigenvalue_columns;
  if (asked.contains("demantkeverticality")) columns.emplace_back("normal_z");
  const std::string condition = add_eigenvalue_search(stage, flow, 10, columns);
  for (const auto& [name, pattern] : covariance_features) {
    if (asked.erase(lower_case(name)) > 0)
      add_guarded(flow, name, condition, spelt_out(pattern, mode));
  }
  for (const std::string& name : asked)
    stage.gap("feature_set", fmt::format("no counterpart of the feature '{}'", name));
  flow.select(columns, {});
}

void add_neighbor_distance(Stage& stage, Flow& flow) {
  if (lower_case(stage.text("mode").value_or("kth")) != "kth")
    throw Unconvertible("only the mode 'kth' has a counterpart");
  const Json k = json_number(stage.number("k").value_or(10) + 1);
  flow.add({{"op", "points.features"}, {"k", k}, {"features", {"neighbor_distance"}}},
           take_where(stage));
  flow.select({}, {{"neighbor_distance", "NNDistance"}});
}

void add_radial_density(Stage& stage, Flow& flow) {
  const double radius = stage.number("radius").value_or(1);
  flow.add({{"op", "points.features"},
            {"radius", json_number(radius)},
            {"features", {"neighbor_count"}}},
           take_where(stage));
  flow.add_formula("RadialDensity", fmt::format("neighbor_count / (4 / 3 * pi * {} ** 3)", radius));
  flow.select({"neighbor_count"}, {});
}

}  // namespace onepath::pdal
