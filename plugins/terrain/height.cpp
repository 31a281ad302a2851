// points.height_above_ground
#include <onepath/sdk/params.hpp>
#include <onepath/sdk/point_reach.hpp>
#include <onepath/sdk/registration.hpp>

#include "plane_tree.hpp"

namespace onepath::terrain {
namespace {

constexpr const char* height_column = "height_above_ground";
constexpr int most_ground_points = 64;

// How many rows one search takes in turn. A GPU wants many short runs.
#ifdef __CUDACC__
constexpr std::size_t rows_in_turn = 4;
#else
constexpr std::size_t rows_in_turn = 128;
#endif

struct GroundModel {
  // The raw z of the ground under a point, or `unknown`.
  ONEPATH_INLINE double under(std::int32_t x, std::int32_t y, const PlaneTree::Neighbor* nearest,
                              double unknown) const {
    if (nearest[0].squared > squared_limit) return unknown;
    if (k == 1 || nearest[0].squared == 0) return tree.points[nearest[0].place].z;
    const RawBounds box = tree.boxes[1].bounds;
    const bool is_outside = x < box.least_x || x > box.most_x || y < box.least_y || y > box.most_y;
    if (is_outside && !extrapolates) return unknown;
    double weights = 0;
    double sum = 0;
    for (int i = 0; i < k && nearest[i].squared <= squared_limit; ++i) {
      weights += 1 / nearest[i].squared;
      sum += tree.points[nearest[i].place].z / nearest[i].squared;
    }
    return sum / weights;
  }

  PlaneTree tree;
  int k;
  double squared_limit;  // in steps of x
  bool extrapolates;
};

// Gives for each point the squared distance within which other ground would change its height.
template <int capacity, class IsGround>
const float* measure_heights(const Run& run, const GroundModel& model, IsGround is_ground) {
  const Places places(run.input());
  const Coordinate z(run.input(), "z");
  auto* heights = run.output()[height_column].as<float>();
  auto* reaches = run.scratch<float>(places.count);
  for_each(run, blocks_of(places.count, rows_in_turn), [=] ONEPATH_SHARED(std::size_t turn) {
    PlaneSearch<capacity> search(model.tree, model.k);
    const std::size_t end = std::min(places.count, (turn + 1) * rows_in_turn);
    for (std::size_t row = turn * rows_in_turn; row < end; ++row) {
      heights[row] = reaches[row] = 0;
      if (is_ground(row)) continue;
      const std::int32_t x = places.x.raw[row];
      const std::int32_t y = places.y.raw[row];
      const PlaneTree::Neighbor* nearest = search.nearest(x, y);
      const double above = z.raw[row] - model.under(x, y, nearest, z.raw[row]);
      heights[row] = static_cast<float>(above * z.scale) + 0.0F;  // never -0
      reaches[row] =
          static_cast<float>(std::min(nearest[search.k() - 1].squared, model.squared_limit));
    }
  });
  return reaches;
}

void add_heights(const Run& run) {
  const Value cloud = run.input();
  const std::size_t count = points::count(cloud);
  const points::ScaledColumn classes(cloud[points::find_column(cloud, "classification")]);
  const auto ground_class = run.param<int>("class");
  const auto is_ground = [=] ONEPATH_SHARED(std::size_t row) {
    return classes[row] == ground_class;
  };
  auto* rows = run.scratch<std::uint32_t>(count);
  const auto ground = static_cast<std::uint32_t>(
      compact(run, count, is_ground, [=] ONEPATH_SHARED(std::size_t row, std::size_t rank) {
        rows[rank] = static_cast<std::uint32_t>(row);
      }));
  if (ground == 0) {
    auto* heights = run.output()[height_column].as<float>();
    for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) { heights[row] = 0; });
    if (count == 0) return;
    return run.warn("no point has class " + std::to_string(ground_class) +
                    ", so every height is 0; put points.ground before this step");
  }

  const double step = points::scale(cloud["x"]);
  const double limit = run.optional_param<double>("max_distance").value_or(infinity) / step;
  const GroundModel model{PlaneTree(run, rows, ground),
                          static_cast<int>(std::min(run.param<std::uint32_t>("count"), ground)),
                          limit * limit * (1 + 1e-12),  // 0.29 / 0.01 is just under 29 in binary
                          run.param<bool>("allow_extrapolation")};
  const float* reaches = model.k == 1 ? measure_heights<1>(run, model, is_ground)
                                      : measure_heights<most_ground_points>(run, model, is_ground);
  points::warn_past_buffer(
      run, count, [] ONEPATH_SHARED(std::size_t row) { return row; },
      [=] ONEPATH_SHARED(std::size_t row, double margin) {
        return reaches[row] * step * step > margin * margin * (1 + 1e-6);
      });
}

struct HeightAboveGround {
  static Declaration declare() {
    return {
        .name = "points.height_above_ground",
        .doc = "Add each point's height above the ground points that are nearest in x and y.",
        .inputs = {{"points", points::kind}},
        .outputs = {{"points", points::kind}},
        .params = {
            integer_param("count", "How many ground points to take, weighted by 1 / distance^2.", 1,
                          most_ground_points, "1"),
            positive_param("max_distance", "Ignore ground points that are farther than this."),
            flag_param("allow_extrapolation",
                       "With a count above 1: also give heights outside the ground's box.", "true"),
            integer_param("class", "The class of the ground.", 0, 255, "2"),
            points::allow_degrees_param()}};
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    points::refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
    Places::plan(cloud);
    cloud.read("z");
    points::read_scalar_column(cloud, points::find_column(cloud, "classification"));
    const std::size_t count = points::count(cloud);
    plan.output().inherit(cloud);
    plan.output().add(height_column, ONEPATH_FLOAT32, {static_cast<std::int64_t>(count)});
    plan.reserve_scratch(count * (sizeof(std::uint32_t) + sizeof(float)) +
                         PlaneTree::scratch_bytes(count) +
                         2 * fold_scratch_bytes<std::size_t>(count));
    const double work = static_cast<double>(count) * (0.8 + 0.2 * plan.param<double>("count"));
    plan.estimate("cpu", work * 200e-9);
    plan.estimate("cuda", work * 1e-9 + 1e-3);
  }

  static void run(const Run& run) { add_heights(run); }
};

ONEPATH_OPERATOR(HeightAboveGround);

}  // namespace
}  // namespace onepath::terrain
