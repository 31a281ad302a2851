// points.ground
#include <onepath/sdk/params.hpp>
#include <onepath/sdk/registration.hpp>

#include "atomics.hpp"
#include "placement.hpp"
#include "returns.hpp"
#include "smrf.hpp"

namespace onepath::terrain {
namespace {

constexpr const char* class_column = "classification";

// Each point's cell, or `no_cell` if it takes no part.
const std::uint32_t* locate(const Run& run, Lattice lattice, Block block) {
  const Places places(run.input());
  const Returns takes_part(run);
  auto* cells = run.scratch<std::uint32_t>(places.count);
  for_each(run, places.count, [=] ONEPATH_SHARED(std::size_t row) {
    cells[row] = no_cell;
    if (!takes_part(row)) return;
    cells[row] = static_cast<std::uint32_t>(
        block.index(lattice.x.cell_of(places.x[row]), lattice.y.cell_of(places.y[row])));
  });
  return cells;
}

// The minima are taken of integers, so they do not depend on any order.
Layer lowest_heights(const Run& run, const std::uint32_t* cells, Block block) {
  const Coordinate z(run.input(), "z");
  const std::int64_t up = z.scale < 0 ? -1 : 1;
  auto* least = run.scratch<std::int64_t>(block.size());
  auto* heights = run.scratch<double>(block.size());
  for_each(run, block.size(), [=] ONEPATH_SHARED(std::size_t cell) { least[cell] = INT64_MAX; });
  for_each(run, points::count(run.input()), [=] ONEPATH_SHARED(std::size_t row) {
    if (cells[row] != no_cell) lower_to(least[cells[row]], up * z.raw[row]);
  });
  for_each(run, block.size(), [=] ONEPATH_SHARED(std::size_t cell) {
    heights[cell] = missing;
    if (least[cell] != INT64_MAX) heights[cell] = z.scaled(static_cast<double>(up * least[cell]));
  });
  return {heights, block};
}

// How far a point of each cell may lie from the bare earth: farther where that is steep.
const double* tolerances_of(const Run& run, Layer earth) {
  const auto cell = run.param<double>("cell");
  const auto threshold = run.param<double>("threshold");
  const auto scalar = run.param<double>("scalar");
  const Block block = earth.block;
  auto* tolerances = run.scratch<double>(block.size());
  for_each_cell(run, block, [=] ONEPATH_SHARED(std::int64_t x, std::int64_t y) {
    const auto gradient = [&](std::int64_t x0, std::int64_t y0, std::int64_t x1, std::int64_t y1) {
      const double rise =
          earth.values[block.index(x1, y1)] / cell - earth.values[block.index(x0, y0)] / cell;
      return x1 - x0 + y1 - y0 == 2 ? rise / 2 : rise;
    };
    const double east = gradient(block.x.nearest(x - 1), y, block.x.nearest(x + 1), y);
    const double north = gradient(x, block.y.nearest(y - 1), x, block.y.nearest(y + 1));
    tolerances[block.index(x, y)] = threshold + scalar * std::sqrt(east * east + north * north);
  });
  return tolerances;
}

// Gives the number of the tile's own points that are ground.
std::size_t label(const Run& run, const std::uint32_t* cells, Layer earth) {
  const Coordinate z(run.input(), "z");
  const points::Ownership ownership(run.input());
  const ChangedColumn classes(run, class_column);
  const double* tolerances = tolerances_of(run, earth);
  const auto ground_class = run.param<double>("ground_class");
  const auto other_class = run.param<double>("other_class");
  const auto only_ground = run.param<bool>("only_ground");
  const std::size_t count = points::count(run.input());
  auto* is_own_ground = run.scratch<bool>(count);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    const std::uint32_t cell = cells[row];
    const bool takes_part = cell != no_cell;
    const bool is_ground = takes_part && std::abs(earth.values[cell] - z[row]) <= tolerances[cell];
    const double otherwise = takes_part && !only_ground ? other_class : classes.before(row);
    classes.set(row, is_ground ? ground_class : otherwise);
    is_own_ground[row] = is_ground && ownership.is_own(row);
  });
  return count_if(run, count, [=] ONEPATH_SHARED(std::size_t row) { return is_own_ground[row]; });
}

void keep_classes(const Run& run) {
  const ChangedColumn classes(run, class_column);
  const std::size_t count = points::count(run.input());
  for_each(run, count,
           [=] ONEPATH_SHARED(std::size_t row) { classes.set(row, classes.before(row)); });
  if (count > 0) run.warn("no point is among the chosen 'returns', so no class has changed");
  run.set_result("ground", 0);
}

Smrf smrf_of(const Call& call) {
  const auto cell = call.param<double>("cell");
  return {.cell = cell,
          .slope = call.param<double>("slope"),
          .window = call.optional_param<double>("window").value_or(18 * cell),
          .cut = call.param<double>("cut")};
}

// Those of the tile and its buffer. If the bounds are of no use, one for each point.
std::size_t expected_cells(const Plan& plan) {
  const Lattice lattice = Origin(plan).lattice(plan.param<double>("cell"));
  std::optional<Bounds> bounds = expected_extent_of(plan.input());
  if (!bounds) return points::count(plan.input());
  const Bounds reach = reach_of(plan.input()).value_or(*bounds);
  const auto widen = [](Interval& own, Interval borrowed) {
    if (std::isfinite(borrowed.low)) own.low = std::min(own.low, borrowed.low);
    if (std::isfinite(borrowed.high)) own.high = std::max(own.high, borrowed.high);
  };
  widen(bounds->x, reach.x);
  widen(bounds->y, reach.y);
  const bool is_usable =
      lattice.can_number(*bounds) && is_within_limit(plan, lattice.holding(*bounds));
  return is_usable ? lattice.holding(*bounds).size() : points::count(plan.input());
}

struct Ground {
  static Declaration declare() {
    return {
        .name = "points.ground",
        .doc = "Classify the ground with the simple morphological filter (SMRF).",
        .inputs = {{"points", points::kind}},
        .outputs = {{"points", points::kind}},
        .params = {
            positive_param("cell", "The size of the grid's cells.", "1"),
            non_negative_param("slope", "The steepest ground, as rise over run.", "0.15"),
            non_negative_param("window", "The radius of the largest object. By default, 18 cells."),
            non_negative_param("threshold", "How far a point may lie from level ground.", "0.5"),
            non_negative_param("scalar", "How much farther for each unit of the ground's slope.",
                               "1.25"),
            non_negative_param("cut", "The mesh of a net that cuts up large roofs; 0 for none.",
                               "0"),
            {.name = "returns",
             .type = Type::string,
             .doc = "The returns that take part. The others keep their class.",
             .default_json = R"(["last", "only"])",
             .list = true,
             .choices = {"first", "intermediate", "last", "only"}},
            integer_param("ground_class", "The class of the ground.", 0, 255, "2"),
            integer_param("other_class", "The class of the other points that take part.", 0, 255,
                          "1"),
            flag_param("only_ground", "Let the other points keep their class."),
            Origin::param(),
            max_cells_param(),
            points::allow_degrees_param()}};
  }

  static void check(const Call& call) {
    [[maybe_unused]] const Origin valid(call);
    if (call.param<int>("ground_class") == call.param<int>("other_class") &&
        !call.param<bool>("only_ground")) {
      throw Error("'ground_class' and 'other_class' are equal; change one, or set 'only_ground'");
    }
  }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    points::refuse_degrees(cloud, plan.param<bool>("allow_degrees"));
    Places::plan(cloud);
    cloud.read("z");
    Returns::plan(cloud);
    plan.output().inherit(cloud);
    const int highest = std::max(plan.param<int>("ground_class"), plan.param<int>("other_class"));
    ChangedColumn::plan_classes(plan, highest);

    const std::size_t count = points::count(cloud);
    const std::size_t cells = expected_cells(plan);
    plan.reserve_scratch(count * (sizeof(std::uint32_t) + sizeof(bool)) +
                         2 * fold_scratch_bytes<RawBounds>(count) + cells * 3 * sizeof(double) +
                         Smrf::scratch_bytes(cells));
    const double work = static_cast<double>(count) + 12 * static_cast<double>(cells);
    plan.estimate("cpu", work * 20e-9);
    plan.estimate("cuda", work * 0.2e-9 + 1e-3);
  }

  static void run(const Run& call) {
    const std::optional<Bounds> bounds = measure(call, Places(call.input()), Returns(call));
    if (!bounds) return keep_classes(call);
    const Smrf smrf = smrf_of(call);
    const Lattice lattice = Origin(call).lattice(smrf.cell, call, *bounds);
    const Block block = lattice.holding(*bounds);
    check_limit(call, block, "cell");
    const std::uint32_t* cells = locate(call, lattice, block);
    const Layer surface = lowest_heights(call, cells, block);
    smrf.strip(call, surface);
    call.set_result("ground", label(call, cells, surface));
  }
};

ONEPATH_OPERATOR(Ground);

}  // namespace
}  // namespace onepath::terrain
