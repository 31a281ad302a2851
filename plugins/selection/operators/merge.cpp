// points.merge
#include <fmt/format.h>

#include <set>

#include "kernels/bounds.hpp"
#include "kernels/columns.hpp"
#include "operators/attributes.hpp"
#include "operators/cloud.hpp"
#include "operators/crs.hpp"
#include "operators/grids.hpp"

namespace onepath::selection {
namespace {

using Clouds = std::vector<Value>;

Clouds inputs_of(const Call& call) {
  Clouds clouds;
  while (clouds.size() < call.input_count()) clouds.push_back(call.input(clouds.size()));
  return clouds;
}

// Two columns of LAS have a coarser form, which must be multiplied where both forms meet.
struct CoarseForm {
  std::string name;
  double factor;
};

std::optional<CoarseForm> coarse_form(const Value& cloud, const std::string& name,
                                      onepath_dtype merged) {
  const auto has_plain = [&](const std::string& column, onepath_dtype dtype) {
    return cloud.has(column) && cloud[column].dtype() == dtype && lane_count(cloud[column]) == 1;
  };
  if (points::is_colour(name) && merged == ONEPATH_UINT16 && has_plain(name, ONEPATH_UINT8))
    return CoarseForm{name, 257};
  if (name == "scan_angle" && merged == ONEPATH_INT16 && !cloud.has(name) &&
      has_plain("scan_angle_rank", ONEPATH_INT8)) {
    return CoarseForm{"scan_angle_rank", 1 / 0.006};
  }
  return std::nullopt;
}

// Whole degrees join the finer angles, and then need no column of their own.
void plan_scan_angles(const Output& output, const Clouds& clouds) {
  if (!output.has("scan_angle") || !output.has("scan_angle_rank")) return;
  bool are_all_joined = true;
  for (const Value& cloud : clouds) {
    const auto coarse = coarse_form(cloud, "scan_angle", output["scan_angle"].dtype());
    if (coarse) output.fill_from("scan_angle", cloud, coarse->name);
    are_all_joined &= coarse || !cloud.has("scan_angle_rank");
  }
  if (are_all_joined) output.remove("scan_angle_rank");
}

void warn_of_mixed_times(const Run& run, const Clouds& clouds) {
  std::set<std::string> types;
  for (const Value& cloud : clouds) {
    const auto type = cloud.attribute<std::string>("gps_time_type");
    if (type && cloud.has("gps_time")) types.insert(*type);
  }
  if (types.size() < 2) return;
  run.warn(
      "the inputs mix GPS week time and standard time, and the result is labelled like input 1");
}

// The smallest type that holds every value of both.
std::optional<onepath_dtype> promoted(onepath_dtype a, onepath_dtype b) {
  const auto holds = [](onepath_dtype wide, onepath_dtype narrow) {
    if (wide >> 8 == narrow >> 8) return size_of(wide) >= size_of(narrow);
    const bool has_sign = is_floating(wide) || is_signed_integer(wide);
    return has_sign && !is_floating(narrow) && size_of(wide) > size_of(narrow);
  };
  for (const onepath_dtype dtype :
       {ONEPATH_UINT8, ONEPATH_INT8, ONEPATH_UINT16, ONEPATH_INT16, ONEPATH_UINT32, ONEPATH_INT32,
        ONEPATH_UINT64, ONEPATH_INT64, ONEPATH_FLOAT32, ONEPATH_FLOAT64}) {
    if (holds(dtype, a) && holds(dtype, b)) return dtype;
  }
  return std::nullopt;
}

// Values on different grids become plain float64, as do those whose grid may lack a 0 to fill in.
void plan_merged_column(const Plan& plan, const std::string& name, std::int64_t rows) {
  Clouds owners = inputs_of(plan);
  std::erase_if(owners, [&](const Value& cloud) { return !cloud.has(name); });
  const Buffer model = owners[0][name];
  const Axis axis = Axis::of(model);
  bool keeps_grid = axis.offset == 0 || owners.size() == plan.input_count();
  for (const Value& cloud : owners) keeps_grid &= Axis::of(cloud[name]) == axis;
  onepath_dtype dtype = keeps_grid ? model.dtype() : onepath_dtype{ONEPATH_FLOAT64};
  for (const Value& cloud : owners) {
    const Buffer column = cloud[name];
    const bool is_unscaled = !keeps_grid && Axis::of(column) != Axis{};
    const auto wider = is_unscaled ? dtype : promoted(dtype, column.dtype());
    if (!wider || lane_count(column) != lane_count(model)) {
      throw Error(fmt::format("no type holds both forms of '{}', {} x {} and {} x {}; {}", name,
                              lane_count(model), name_of(dtype), lane_count(column),
                              name_of(column.dtype()), "rename or drop one with points.select"));
    }
    dtype = *wider;
  }
  Shape shape = model.shape();
  shape.at(0) = rows;
  plan.output().add(name, dtype, shape);
  if (keeps_grid && axis != Axis{}) set_axis(plan.output(), name, axis);
  for (const Value& cloud : owners) plan.output().fill_from(name, cloud, name);
}

bool share_one_grid(const Clouds& clouds) {
  return std::ranges::all_of(clouds, [&](const Value& cloud) {
    return std::ranges::all_of(axis_names, [&](const char* name) {
      return Axis::of(cloud[name]) == Axis::of(clouds[0][name]);
    });
  });
}

// The columns but x, y and z, in the order in which they first appear, and who is borrowed.
std::vector<std::string> merged_names(const Clouds& clouds) {
  std::vector<std::string> names(axis_names.begin(), axis_names.end());
  for (const Value& cloud : clouds) {
    for (const std::string& name : cloud.buffer_names()) {
      const bool is_merged = !name.starts_with('@') || name == points::borrowed_label;
      if (is_merged && !is_among(names, name)) names.push_back(name);
    }
  }
  names.erase(names.begin(), names.begin() + axis_names.size());
  return names;
}

void unite_boxes(const Output& output, const Clouds& clouds, BoxKind kind) {
  std::optional<Box> all;
  for (const Value& cloud : clouds) {
    // That of an empty file is no place on the ground, but the first's is inherited if all are.
    const std::optional<Box> box = points::count(cloud) > 0 ? box_of(cloud, kind) : std::nullopt;
    if (box) all = joined(*box, all.value_or(*box));
  }
  if (all) set_box(output, kind, *all);
}

// One input's `reach` says nothing of the ground around another.
void keep_common_reach(const Output& output, const Clouds& clouds) {
  const auto reach = [](const Value& cloud) {
    return cloud.attribute<std::vector<double>>("reach");
  };
  for (const Value& cloud : clouds) {
    if (reach(cloud) != reach(clouds[0])) output.remove_attribute("reach");
  }
}

// The grid depends on how far the points really reach, so a plan cannot know.
void settle_grid(const Run& run, const Clouds& clouds) {
  std::array<std::vector<Stretch>, 3> stretches;
  double coarsest = 0;
  for (const Value& cloud : clouds) {
    if (points::count(cloud) == 0) continue;
    coarsest = std::max(coarsest, coarsest_scale(cloud));
    const Bounds bounds = find_bounds(run, cloud);
    for (int axis = 0; axis < 3; ++axis) {
      stretches[axis].push_back({Axis::of(cloud[axis_names.at(axis)]),
                                 static_cast<double>(bounds.low[axis]),
                                 static_cast<double>(bounds.high[axis])});
    }
  }
  std::vector<std::string> rounded;
  for (int axis = 0; axis < 3 && !stretches[axis].empty(); ++axis) {
    const char* name = axis_names.at(axis);
    const std::optional<CommonGrid> grid = common_grid(stretches[axis], coarsest);
    if (!grid) {
      throw Error(
          fmt::format("the inputs span more in {} than int32 holds at their finest scale; {}", name,
                      "crop them, or save them with a coarser scale"));
    }
    set_axis(run.output(), name, grid->axis);
    if (!grid->is_exact && grid->axis.scale >= coarsest)
      rounded.push_back(fmt::format("{} to {}", name, grid->axis.scale));
  }
  if (rounded.empty()) return;
  run.warn(fmt::format("no grid holds all inputs exactly; rounding {}", fmt::join(rounded, ", ")));
}

void fill_merged_column(const Run& run, const Clouds& clouds, const Buffer& column) {
  if (column.data() == nullptr) return;
  const std::string& name = column.name();
  std::int64_t first_row = 0;
  for (const Value& cloud : clouds) {
    const std::size_t count = points::count(cloud);
    for (std::int64_t lane = 0; lane < lane_count(column); ++lane) {
      const Lane to(column, lane, first_row);
      if (const auto coarse = coarse_form(cloud, name, column.dtype())) {
        multiply(run, Lane(cloud[coarse->name]), coarse->factor, to, count);
      } else if (!cloud.has(name)) {
        fill_zeros(run, to, count);
      } else if (const Lane from(cloud[name], lane); is_axis(name)) {
        regrid(run, from, change_between(from.axis(), to.axis()), to, count);
      } else {
        convert(run, from, to, count);
      }
    }
    first_row += static_cast<std::int64_t>(count);
  }
}

struct Merge {
  static Declaration declare() {
    Declaration declared =
        cloud_operator("points.merge", "Join clouds, in order, with all of their columns.", {});
    declared.inputs[0].repeated = true;
    declared.dynamic_outputs = true;
    declared.where = Where::refused;
    return declared;
  }

  static void plan(const Plan& plan) {
    const Clouds clouds = inputs_of(plan);
    refuse_mixed_crs(clouds);
    std::int64_t rows = 0;
    for (const Value& cloud : clouds) {
      rows += static_cast<std::int64_t>(points::count(cloud));
      Coordinates::plan(cloud);
      plan.reserve_scratch(bounds_scratch_bytes(points::count(cloud)));
    }
    const Output output = plan.output();
    output.inherit(clouds[0]);
    for (const std::string& name : clouds[0].buffer_names()) output.remove(name);
    for (const char* name : axis_names) {
      output.add(name, ONEPATH_INT32, {rows});
      set_axis(output, name, Axis::of(clouds[0][name]));
    }
    for (const std::string& name : merged_names(clouds)) plan_merged_column(plan, name, rows);
    plan_scan_angles(output, clouds);
    unite_boxes(output, clouds, BoxKind::extent);
    unite_boxes(output, clouds, BoxKind::header);
    keep_common_reach(output, clouds);
    estimate(plan, rows, 30);
  }

  static void run(const Run& run) {
    const Clouds clouds = inputs_of(run);
    warn_of_missing_crs(run, clouds);
    warn_of_mixed_times(run, clouds);
    if (!share_one_grid(clouds)) settle_grid(run, clouds);
    for (const std::string& name : run.output().buffer_names())
      fill_merged_column(run, clouds, run.output()[name]);
  }
};

ONEPATH_OPERATOR(Merge);

}  // namespace
}  // namespace onepath::selection
