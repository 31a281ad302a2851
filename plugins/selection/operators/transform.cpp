// points.transform
#include <onepath/sdk/numbers.hpp>

#include "kernels/affine.hpp"
#include "kernels/faults.hpp"
#include "operators/attributes.hpp"
#include "operators/cloud.hpp"
#include "operators/grids.hpp"

namespace onepath::selection {
namespace {

Affine affine_of_matrix(const std::vector<double>& numbers) {
  if (numbers.size() == 16 &&
      !std::ranges::equal(std::span(numbers).last(4), std::array{0, 0, 0, 1})) {
    throw Error("the last row of 'matrix' must be 0, 0, 0, 1; give its numbers row by row");
  }
  Affine affine{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::copy_n(&numbers[4 * axis], 3, affine.rows.at(axis).begin());
    affine.shift.at(axis) = numbers[4 * axis + 3];
  }
  return affine;
}

Vector place_of(const Call& call, const char* name) {
  std::vector<double> numbers = numbers_of(call, name, {2, 3}).value_or(std::vector<double>());
  numbers.resize(3);
  return {numbers[0], numbers[1], numbers[2]};
}

Affine affine_of(const Call& call) {
  if (const auto matrix = numbers_of(call, "matrix", {12, 16})) return affine_of_matrix(*matrix);
  std::vector<double> scale = numbers_of(call, "scale", {1, 3}).value_or(std::vector{1.0});
  scale.resize(3, scale[0]);
  const auto [cosine, sine] = cosine_and_sine(call.optional_param<double>("rotate").value_or(0));
  const Affine linear{{{{cosine * scale[0], -sine * scale[1], 0},
                        {sine * scale[0], cosine * scale[1], 0},
                        {0, 0, scale[2]}}}};
  const Vector center = place_of(call, "center");
  Affine affine{linear.rows, place_of(call, "translate")};
  for (int axis = 0; axis < 3; ++axis)
    affine.shift[axis] += center[axis] - linear.apply(axis, center);
  return affine;
}

// The inverse transpose but for a positive factor, which keeps normals normal to their surface.
Affine affine_for_normals(const Affine& affine) {
  Affine cofactors{};
  for (int row = 0; row < 3; ++row) {
    const Vector& a = affine.rows[(row + 1) % 3];
    const Vector& b = affine.rows[(row + 2) % 3];
    cofactors.rows[row] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                           a[0] * b[1] - a[1] * b[0]};
  }
  if (cofactors.apply(0, affine.rows[0]) >= 0) return cofactors;
  for (Vector& row : cofactors.rows) row = {-row[0], -row[1], -row[2]};
  return cofactors;
}

// None if the cloud lacks one of the three, or if the step only moves it.
std::vector<std::string> normals_to_turn(const Value& cloud, const Affine& affine) {
  if (affine.rows == std::array<Vector, 3>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}) return {};
  std::vector<std::string> names;
  for (const char* wanted : {"normal_x", "normal_y", "normal_z"}) {
    const std::optional<std::string> name = points::column_named(cloud, wanted);
    if (!name) return {};
    names.push_back(*name);
  }
  for (const std::string& name : names) {
    if (is_floating(cloud[name].dtype()) && lane_count(cloud[name]) == 1) continue;
    throw Error("'" + name + "' cannot be turned, as it is not one float for each point; " +
                "rename or drop it with points.select");
  }
  return names;
}

// The box may be infinite.
Box image_of(const Box& box, const Affine& affine) {
  Box image{affine.shift, affine.shift};
  for (int axis = 0; axis < 3; ++axis) {
    for (int from = 0; from < 3; ++from) {
      const double factor = affine.rows[axis][from];
      if (factor == 0) continue;
      image.low[axis] += factor * (factor > 0 ? box.low : box.high)[from];
      image.high[axis] += factor * (factor > 0 ? box.high : box.low)[from];
    }
  }
  return image;
}

// A rectangle stays one if x and y each come from one of the two.
void move_reach(const Output& cloud, const Affine& affine) {
  const auto reach = cloud.attribute<std::vector<double>>("reach");
  if (!reach) return;
  const auto is_plain = [](const Vector& row) {
    return (row[0] == 0) != (row[1] == 0) && row[2] == 0;
  };
  const Vector& x = affine.rows[0];
  const Vector& y = affine.rows[1];
  if (!is_plain(x) || !is_plain(y) || (x[0] == 0) == (y[0] == 0))
    return cloud.remove_attribute("reach");
  const auto [low, high] =
      image_of({{reach->at(0), reach->at(1), 0}, {reach->at(2), reach->at(3), 0}}, affine);
  cloud.set_attribute("reach", std::vector{low[0], low[1], high[0], high[1]});
}

// How far the result moves along an axis for one step of each of the input's.
double image_of_step(const Value& cloud, const Vector& row) {
  const auto along = [&](int axis) {
    return row[axis] * points::scale(cloud[axis_names.at(axis)]);
  };
  return std::hypot(along(0), along(1), along(2));
}

// The scale changes by powers of ten: down to at most twice `step`, so that points stay apart, and
// up only as far as int32 needs and that, or `coarsest`, allows. If nothing holds the range, the
// kernel finds out.
Axis moved_axis(Axis old, double step, double low, double high, double coarsest) {
  const auto is_fine_enough = [&](Axis axis) {
    return !std::isnormal(step) || std::abs(axis.scale) <= 2 * step;
  };
  Axis axis = old;
  while (!is_fine_enough(axis)) axis.scale = in_decimal(axis.scale / 10);
  for (Axis coarser = axis; (is_fine_enough(coarser) || std::abs(coarser.scale) <= coarsest) &&
                            std::isfinite(coarser.scale);
       coarser.scale = in_decimal(coarser.scale * 10)) {
    if (const auto holding = axis_holding(coarser, low, high)) return *holding;
  }
  return axis;
}

void plan_moved_axes(const Plan& plan, const Affine& affine) {
  const Value cloud = plan.input();
  const std::optional<Box> extent = box_of(cloud, BoxKind::extent);
  Vector offsets{};
  for (int axis = 0; axis < 3; ++axis) offsets[axis] = points::offset(cloud[axis_names.at(axis)]);
  Box image = image_of(extent.value_or(Box{offsets, offsets}), affine);
  for (int axis = 0; axis < 3; ++axis) {
    const char* name = axis_names.at(axis);
    const Axis grid =
        moved_axis(Axis::of(cloud.read(name)), image_of_step(cloud, affine.rows[axis]),
                   image.low[axis], image.high[axis], coarsest_scale(cloud));
    for (double* side : {&image.low[axis], &image.high[axis]})
      *side = grid.value(std::floor(grid.raw(*side) + 0.5));  // as the points will be rounded
    plan.output().add(name, ONEPATH_INT32, cloud[name].shape());
    set_axis(plan.output(), name, grid);
  }
  if (extent) set_box(plan.output(), BoxKind::extent, image);
  if (const auto header = box_of(cloud, BoxKind::header))
    set_box(plan.output(), BoxKind::header, image_of(*header, affine));
}

template <class Names>
Lanes lanes_of(const Value& cloud, const Names& names) {
  return {Lane(cloud[names[0]]), Lane(cloud[names[1]]), Lane(cloud[names[2]])};
}

struct Transform {
  static Declaration declare() {
    std::vector<Param> params{
        numbers_param("scale", "First, a factor, or one for each axis."),
        {.name = "rotate", .type = Type::number, .doc = "Then degrees about z, anticlockwise."},
        numbers_param("translate", "Then a shift: [x, y] or [x, y, z]."),
        numbers_param("center",
                      "The point that scaling and rotating leave in place. By default 0.")};
    for (Param& param : params) param.excludes = "matrix";
    params.push_back(
        numbers_param("matrix", "Instead: an affine matrix of 3 or 4 rows, row by row."));
    return cloud_operator("points.transform", "Scale, rotate and move a cloud, with its normals.",
                          std::move(params));
  }

  static void check(const Call& call) { affine_of(call); }

  static void plan(const Plan& plan) {
    const Value cloud = plan.input();
    const Output output = plan.output();
    const std::size_t count = points::count(cloud);
    const Affine affine = affine_of(plan);
    output.inherit(cloud);
    plan_moved_axes(plan, affine);
    move_reach(output, affine);
    for (const std::string& name : normals_to_turn(cloud, affine)) {
      output.add_like(name, cloud, name, cloud.read(name).shape().at(0));
      mark_changed(output, name);
    }
    plan.reserve_scratch(fault_scratch_bytes(count));
    plan.allow_chunks(count);
    estimate(plan, count, 15);
  }

  static void run(const Run& run) {
    const Value cloud = run.input();
    const std::size_t count = points::count(cloud);
    const Affine affine = affine_of(run);
    if (const auto names = normals_to_turn(cloud, affine); !names.empty()) {
      turn_vectors(run, affine_for_normals(affine), lanes_of(cloud, names),
                   lanes_of(run.output(), names), count);
    }
    if (!move_points(run, affine, Coordinates(cloud), lanes_of(run.output(), axis_names), count)) {
      throw Error(
          "the result spans more than int32 holds without a loss of precision; crop the cloud, or "
          "save it with a coarser scale");
    }
  }
};

ONEPATH_OPERATOR(Transform);

}  // namespace
}  // namespace onepath::selection
