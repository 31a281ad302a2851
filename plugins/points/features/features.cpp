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
                  .doc = "The neighbourhood is the k nearest points, the point itself included.",
                  .default_json = "20",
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
}

void Features::plan(const Plan& plan) {
  const Value cloud = plan.input();
  plan_to_measure(cloud, plan.param<bool>("allow_degrees"));
  const std::size_t rows = count(cloud);
  const Output result = plan.output();
  result.inherit(cloud);
  std::vector<std::string> added;
  for (const std::string& name : plan.param<std::vector<std::string>>("features")) {
    if (std::find(added.begin(), added.end(), name) != added.end()) continue;
    result.add(added.emplace_back(name), ONEPATH_FLOAT32, {static_cast<std::int64_t>(rows)});
  }
  reserve_tree(plan, cloud);
  plan.allow_chunks(rows, index_name);

  // What a radius holds is unknown until the data is read; 50 points is usual.
  const double neighbors = plan.optional_param<double>("radius") ? 50 : plan.param<double>("k");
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
