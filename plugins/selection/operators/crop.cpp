// points.crop
#include "kernels/rows.hpp"
#include "operators/attributes.hpp"
#include "operators/cloud.hpp"
#include "operators/polygons.hpp"

namespace onepath::selection {
namespace {

struct CropArea {
  explicit CropArea(const Call& call) {
    if (const auto polygon = call.optional_param<std::string>("polygon")) {
      outline = outline_of(*polygon);
      box = outline->box;
      return;
    }
    const auto numbers = numbers_of(call, "box", {4, 6});
    if (!numbers) throw Error("give 'box' or 'polygon'");
    axes = static_cast<int>(numbers->size() / 2);
    for (int axis = 0; axis < axes; ++axis) {
      box.low[axis] = (*numbers)[axis];
      box.high[axis] = (*numbers)[axes + axis];
      if (box.low[axis] <= box.high[axis]) continue;
      throw Error(std::string("the least ") + axis_names.at(axis) +
                  " of 'box' is above its greatest; give the lower corner, then the upper");
    }
  }

  // Where the two do not meet, that leaves a line or a point of the edge of `whole`.
  Box part_of(const Box& whole) const {
    Box part{};
    for (int axis = 0; axis < 3; ++axis) {
      part.low[axis] = std::min(std::max(box.low[axis], whole.low[axis]), whole.high[axis]);
      part.high[axis] = std::min(std::max(box.high[axis], whole.low[axis]), whole.high[axis]);
    }
    return part;
  }

  Box box{{0, 0, -HUGE_VAL}, {0, 0, HUGE_VAL}};
  int axes = 2;
  std::optional<Outline> outline;
};

struct Crop {
  static Declaration declare() {
    Declaration declared = cloud_operator(
        "points.crop", "Keep the points in a box or a polygon, boundary included.",
        {numbers_param("box", "[xmin, ymin, xmax, ymax] or [xmin, ymin, zmin, xmax, ymax, zmax]."),
         {.name = "polygon",
          .type = Type::json,
          .doc = "WKT, GeoJSON or a list of [x, y], in the cloud's CRS.",
          .excludes = "box"},
         {.name = "outside",
          .type = Type::boolean,
          .doc = "Keep all the other points instead.",
          .default_json = "false"}});
    declared.dynamic_outputs = true;
    return declared;
  }

  static void check(const Call& call) { const CropArea area(call); }

  static void plan(const Plan& plan) {
    const CropArea area(plan);
    Coordinates::plan(plan.input(), area.axes);
    plan_marks(plan);
    if (area.outline) plan.reserve_scratch(area.outline->scratch_bytes());
    estimate(plan, points::count(plan.input()), area.outline ? 20 : 12);
    if (plan.param<bool>("outside")) return;
    for (const BoxKind kind : {BoxKind::extent, BoxKind::header}) {
      if (const auto whole = box_of(plan.input(), kind))
        set_box(plan.output(), kind, area.part_of(*whole));
    }
  }

  static void run(const Run& run) {
    const CropArea area(run);
    const bool outside = run.param<bool>("outside");
    keep_marked(run, area.outline ? mark_in_outline(run, *area.outline, outside)
                                  : mark_in_box(run, area.box, area.axes, outside));
  }
};

ONEPATH_OPERATOR(Crop);

}  // namespace
}  // namespace onepath::selection
