// points.outliers. One source serves both paths.
#include <onepath/sdk/registration.hpp>

#include <functional>

#include "features/kernel.hpp"
#include "search/build_tree.hpp"

namespace onepath::points {
namespace {

constexpr const char* class_column = "classification";

bool is_by_radius(const Call& call) { return call.param<std::string>("method") == "radius"; }

const bool* find_isolated(const Run& run) {
  const Search search(run.input(), 0);
  const auto tree = build_tree<PathTree::fan_out>(run, search.cloud, search.metric);
  const double squared = squared_radius_in_units(run.param<double>("radius"), search.metric.unit);
  const std::uint32_t wanted = run.param<std::uint32_t>("min_k") + 1;
  bool* is_outlier = run.scratch<bool>(tree.count);
  const auto row_at = [=] ONEPATH_SHARED(std::size_t place) { return tree.points[place].row; };
  for_each(run, tree.count, [=] ONEPATH_SHARED(std::size_t place) {
    is_outlier[row_at(place)] = !Crowding(tree, place, squared).has_at_least(wanted);
  });
  const double radius = run.param<double>("radius") * (1 - 1e-6);  // margins are off by a rounding
  warn_past_buffer(run, tree.count, row_at, [=] ONEPATH_SHARED(std::size_t place, double margin) {
    return margin < radius && is_outlier[row_at(place)];
  });
  return is_outlier;
}

// Borrowed points do not count towards the threshold: those at the buffer's edge lack neighbours.
const bool* find_unusually_far(const Run& run) {
  const std::uint32_t k = run.param<std::uint32_t>("mean_k") + 1;
  Request request(run.input(), k);
  const std::size_t rows = request.cloud.count;
  const double* sums = request.columns.distance_sums = run.scratch<double>(rows);
  warn_of_cut_neighborhoods(run, describe(run, request), k);

  const Ownership ownership(run.input());
  const auto own = static_cast<double>(
      count_if(run, rows, [=] ONEPATH_SHARED(std::size_t row) { return ownership.is_own(row); }));
  const auto total = [&](auto term) {
    return run.read_back(reduce(run, rows, 0.0, term, std::plus<>()));
  };
  const double mean =
      total([=] ONEPATH_SHARED(std::size_t row) { return ownership.is_own(row) ? sums[row] : 0; }) /
      std::max(own, 1.0);
  const double variance =
      total([=] ONEPATH_SHARED(std::size_t row) {
        return ownership.is_own(row) ? (sums[row] - mean) * (sums[row] - mean) : 0;
      }) /
      std::max(own - 1, 1.0);
  const double threshold = mean + run.param<double>("multiplier") * std::sqrt(variance);
  run.set_result("threshold", threshold * request.metric.unit / std::max(request.k - 1, 1));

  bool* is_outlier = run.scratch<bool>(rows);
  for_each(run, rows,
           [=] ONEPATH_SHARED(std::size_t row) { is_outlier[row] = sums[row] > threshold; });
  return is_outlier;
}

void label_outliers(const Run& run) {
  const std::size_t rows = count(run.input());
  run.set_result("outliers", 0);
  if (rows == 0) return;
  const bool* is_outlier = is_by_radius(run) ? find_isolated(run) : find_unusually_far(run);
  const ChangedColumn classes(run, class_column);
  const auto label = run.param<double>("class");
  for_each(run, rows, [=] ONEPATH_SHARED(std::size_t row) {
    classes.set(row, is_outlier[row] ? label : classes.before(row));
  });
  const Ownership ownership(run.input());
  run.set_result("outliers", count_if(run, rows, [=] ONEPATH_SHARED(std::size_t row) {
                   return is_outlier[row] && ownership.is_own(row);
                 }));
}

struct Outliers {
  static Declaration declare() {
    return {.name = "points.outliers",
            .doc = "Classify the points that lie apart from the others as noise.",
            .inputs = {{"points", kind}},
            .outputs = {{"points", kind}},
            .params = {{.name = "method",
                        .type = Type::string,
                        .doc = "By the mean distance to the nearest points, or by the number of "
                               "points within a radius.",
                        .default_json = R"("statistical")",
                        .choices = {"statistical", "radius"}},
                       {.name = "mean_k",
                        .type = Type::integer,
                        .doc = "statistical: the number of other points that the mean is over.",
                        .default_json = "8",
                        .minimum = 1,
                        .maximum = 255},
                       {.name = "multiplier",
                        .type = Type::number,
                        .doc = "statistical: noise is this many deviations above the usual mean.",
                        .default_json = "2"},
                       {.name = "radius",
                        .type = Type::number,
                        .doc = "radius: how far to look, in the file's units.",
                        .default_json = "1",
                        .minimum = 0,
                        .above_minimum = true},
                       {.name = "min_k",
                        .type = Type::integer,
                        .doc = "radius: noise has fewer other points than this within it.",
                        .default_json = "2",
                        .minimum = 0,
                        .maximum = 1e9},
                       {.name = "class",
                        .type = Type::integer,
                        .doc = "The class of noise.",
                        .default_json = "7",
                        .minimum = 0,
                        .maximum = 255},
                       allow_degrees_param()}};
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    plan_to_measure(cloud, plan.param<bool>("allow_degrees"));
    plan.output().inherit(cloud);
    ChangedColumn::plan_classes(plan, plan.param<int>("class"));
    reserve_tree(plan, cloud);
    const std::size_t rows = count(cloud);
    const std::size_t bytes = is_by_radius(plan) ? sizeof(bool) : sizeof(bool) + sizeof(double);
    plan.reserve_scratch(rows * bytes + 3 * fold_scratch_bytes<double>(rows));
    const double neighbors = is_by_radius(plan) ? 0 : plan.param<double>("mean_k");
    const double work = static_cast<double>(rows) * (0.3 + 0.03 * neighbors);
    plan.estimate("cpu", work * 400e-9);
    plan.estimate("cuda", work * 0.7e-9 + 0.5e-3);
  }

  static void run(const Run& run) { label_outliers(run); }
};

ONEPATH_OPERATOR(Outliers);

}  // namespace
}  // namespace onepath::points
