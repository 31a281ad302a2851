#include "features/features.hpp"

#include "features/request.hpp"
#include "search/build_tree.hpp"
#include "search/reach.hpp"

namespace onepath::points {
namespace {

std::string default_features() {
  std::string list;
  for (int feature = 0; feature < default_feature_count; ++feature) {
    list += std::string(list.empty() ? "[\"" : ", \"") + feature_names[feature] + "\"";
  }
  return list + "]";
}

}  // namespace

Declaration Features::declare() {
  return {
      .name = "points.features",
      .doc = "Add normals and shape features, from each point's exact neighbourhood.",
      .inputs = {{"points", kind}},
      .outputs = {{"points", kind}},
      .params = {{.name = "k",
                  .type = Type::integer,
                  .doc = "The neighbourhood is the k nearest points, the point itself included. "
                         "With several, columns are named as planarity_k10.",
                  .default_json = "20",
                  .list = true,
                  .minimum = 3,
                  .maximum = 256},
                 {.name = "radius",
                  .type = Type::number,
                  .doc = "Instead of k: all points up to this distance, in the file's units.",
                  .minimum = 0,
                  .above_minimum = true,
                  .excludes = "k"},
                 {.name = "features",
                  .type = Type::string,
                  .doc = "The float32 columns to add. Each replaces a column of the same name.",
                  .default_json = default_features(),
                  .list = true,
                  .choices = {feature_names.begin(), feature_names.end()}},
                 allow_degrees_param()},
      // Only the last bit of a cube root or a logarithm can differ between the paths.
      .tolerance = 2e-7};
}

void Features::check(const Call& call) {
  if (call.param<std::vector<std::string>>("features").empty()) {
    throw Error("'features' must name at least one feature");
  }
  if (call.optional_param<double>("radius")) return;
  const std::vector<std::uint32_t> scales = scales_of(call);
  if (scales.empty() || scales.size() > most_scales ||
      std::ranges::adjacent_find(scales) != scales.end())
    throw Error("'k' must be 1 to " + std::to_string(most_scales) + " different numbers");
}

void Features::plan(const Plan& plan) {
  const Value cloud = plan.input();
  plan_to_measure(cloud, plan.param<bool>("allow_degrees"));
  const std::size_t rows = count(cloud);
  const Output result = plan.output();
  result.inherit(cloud);
  std::vector<std::string> added;
  const std::vector<std::uint32_t> scales = scales_of(plan);
  for (std::size_t scale = 0; scale < std::max<std::size_t>(scales.size(), 1); ++scale) {
    for (const std::string& feature : plan.param<std::vector<std::string>>("features")) {
      const std::string name = column_name(feature, scales, scale);
      if (std::find(added.begin(), added.end(), name) != added.end()) continue;
      result.add(added.emplace_back(name), ONEPATH_FLOAT32, {static_cast<std::int64_t>(rows)});
      if (feature == feature_names[normal_z]) result.set_attribute(name, "unplaced", 1.0);
    }
  }
  reserve_tree(plan, cloud);
  // A chunk could not tell which neighbourhoods reach past the buffer.
  if (!cloud.has(borrowed_label)) plan.allow_chunks(rows, index_name);

  // What a radius holds is unknown until the data is read; 50 points is usual.
  const double neighbors = scales.empty() ? 50 : scales.back();
  const double work = static_cast<double>(rows) * (0.4 + 0.03 * neighbors);
  plan.estimate("cpu", work * 400e-9);
  plan.estimate("cuda", work * 0.7e-9 + 0.5e-3);
  plan.estimate("chunks", static_cast<double>(rows) * 300e-9);
}

void Features::order_rows(const Run& run, std::uint64_t* rows) {
  const Search search(run);
  const HostTree tree = build_tree<HostTree::fan_out>(run, search.cloud, search.metric);
  for_each(run, tree.count, [=](std::size_t place) { rows[place] = tree.points[place].row; });
}

std::vector<Range> Features::reach(const Run& run, std::span<const Range> wanted) {
  const Search search(run);
  const HostTree tree = build_tree<HostTree::fan_out>(run, search.cloud, search.metric);
  return reach_of(run, tree, wanted, search.k, search.squared_radius);
}

}  // namespace onepath::points
