// array.from_points and array.to_points
#include <onepath/sdk/points.hpp>

#include "operators/array.hpp"

namespace onepath::array {
namespace {

using Names = std::vector<std::string>;

Param columns_param(std::string doc) {
  return {.name = "columns", .type = Type::string, .doc = std::move(doc), .list = true};
}

Param raw_param() { return flag_param("raw", "The stored numbers, without scale and offset."); }

bool is_scaled(const Call& call, const Buffer& column) {
  return !call.param<bool>("raw") && (points::scale(column) != 1 || points::offset(column) != 0);
}

struct FromPoints {
  static Declaration declare() {
    Param columns = columns_param("One gives the shape (points,), and several (points, columns).");
    columns.default_json = R"(["x", "y", "z"])";
    Declaration declared =
        declaration("array.from_points", "Take columns of a point cloud.", {columns, raw_param()});
    declared.inputs = {{"points", points::kind}};
    return declared;
  }

  static void check(const Call& call) {
    if (call.param<Names>("columns").empty()) throw Error("'columns' is empty");
  }

  static std::vector<Buffer> columns_of(const Call& call) {
    std::vector<Buffer> columns;
    for (const std::string& wanted : call.param<Names>("columns")) {
      columns.push_back(call.input()[points::find_column(call.input(), wanted)]);
      if (columns.back().shape().size() == 1) continue;
      throw Error("'" + wanted + "' has several values for each point");
    }
    return columns;
  }

  // x, y and z are of float64 whatever their scale, so that the type does not depend on the file.
  static bool is_converted(const Call& call, const Buffer& column) {
    const bool is_coordinate = column.name() == "x" || column.name() == "y" || column.name() == "z";
    return is_scaled(call, column) || (is_coordinate && !call.param<bool>("raw"));
  }

  static bool is_shared(const Call& call, const std::vector<Buffer>& columns) {
    return columns.size() == 1 && !is_converted(call, columns[0]);
  }

  static void plan(const Plan& plan) {
    const std::vector<Buffer> columns = columns_of(plan);
    const std::int64_t rows = columns[0].shape()[0];
    estimate_pass(plan, is_shared(plan, columns) ? 0 : rows * columns.size(), 4);
    if (is_shared(plan, columns)) {
      return add_view(plan.output(), data_buffer, plan.input(), columns[0].name(),
                      View::of(columns[0]));
    }
    std::vector<onepath_dtype> dtypes;
    Names names;
    for (const Buffer& column : columns) {
      names.push_back(plan.input().read(column.name()).name());
      dtypes.push_back(is_converted(plan, column) ? ONEPATH_FLOAT64 : column.dtype());
    }
    const onepath_dtype dtype = common_type(dtypes);
    if (columns.size() == 1) return add_result(plan.output(), dtype, {rows});
    add_result(plan.output(), dtype, {rows, static_cast<std::int64_t>(columns.size())}, {1, 0});
    plan.output().set_attribute("columns", names);
  }

  static void run(const Run& run) {
    const std::vector<Buffer> columns = columns_of(run);
    if (is_shared(run, columns)) return;
    const View out = columns.size() == 1 ? result(run).with_new_axis(1) : result(run);
    std::int64_t place = 0;
    for (const Buffer& column : columns) {
      const View to = out.at(1, place++);
      if (is_scaled(run, column)) {
        rescale(run, as_dense(run, View::of(column), column.dtype()),
                {.factor = points::scale(column), .added = points::offset(column)}, to);
      } else {
        copy(run, View::of(column), to);
      }
    }
  }
};

// A column that array.to_points adds or replaces.
struct NewColumn {
  bool is_converted() const { return dtype != values.dtype || rescaling != Rescaling{}; }
  bool is_shared() const { return !is_converted() && values.is_dense(); }

  std::string name;
  View values;
  onepath_dtype dtype;
  std::optional<Buffer> replaced{};
  Rescaling rescaling{};
};

struct ToPoints {
  static Declaration declare() {
    Declaration declared = declaration(
        "array.to_points",
        "Add an array's columns to a point cloud. One that exists keeps its type and its scale.",
        {columns_param("Their names. By default those that the array has."), raw_param()});
    declared.inputs.push_back({"points", points::kind});
    declared.outputs = {{"points", points::kind}};
    return declared;
  }

  static NewColumn column_for(const Call& call, const std::string& name, const View& values) {
    if (name.empty() || name.starts_with('@')) throw Error("'" + name + "' cannot name a column");
    const Value cloud = call.input(1);
    NewColumn column{name, values, values.dtype == ONEPATH_BOOL8 ? ONEPATH_UINT8 : values.dtype};
    if (column.dtype == ONEPATH_FLOAT16) column.dtype = ONEPATH_FLOAT32;
    const std::optional<std::string> existing = points::column_named(cloud, name);
    if (!existing) return column;
    const Buffer replaced = cloud[*existing];
    column = {*existing, values, replaced.dtype(), replaced};
    if (is_scaled(call, replaced)) {
      column.rescaling = {.subtracted = points::offset(replaced),
                          .divisor = points::scale(replaced)};
    }
    return column;
  }

  static std::vector<NewColumn> columns_of(const Call& call) {
    const View input = plain_input(call);
    numeric::require_convertible(input.dtype, ONEPATH_FLOAT64);
    auto names = call.optional_param<Names>("columns");
    if (!names) names = call.input().attribute<Names>("columns");
    if (!names) throw Error("the array's columns have no names; give 'columns'");
    const View table = input.rank() == 1 ? input.with_new_axis(1) : input;
    const Shape wanted{static_cast<std::int64_t>(points::count(call.input(1))),
                       static_cast<std::int64_t>(names->size())};
    if (table.shape != wanted) {
      throw Error(fmt::format("the array has the shape {}, and the points and 'columns' make {}",
                              shape_text(input.shape), shape_text(wanted)));
    }
    std::vector<NewColumn> columns;
    for (const std::string& name : *names) {
      columns.push_back(column_for(call, name, table.at(1, std::ssize(columns))));
      if (std::ranges::count(columns, columns.back().name, &NewColumn::name) == 1) continue;
      throw Error("the column '" + name + "' is named twice");
    }
    return columns;
  }

  static void plan(const Plan& plan) {
    const Output cloud = plan.output();
    cloud.inherit(plan.input(1));
    std::size_t copied = 0;
    for (const NewColumn& column : columns_of(plan)) {
      if (column.is_shared()) {
        add_view(cloud, column.name, plan.input(), plain_buffer(plan.input()), column.values);
      } else {
        copied += column.values.size();
        reserve_unless_dense(plan, column.values, read_plain_input(plan).dtype);
        cloud.add(column.name, column.dtype, column.values.shape);
      }
      for (const char* name : {"scale", "offset"}) {
        const auto kept = column.replaced ? column.replaced->attribute<double>(name) : std::nullopt;
        if (kept) cloud.set_attribute(column.name, name, *kept);
      }
    }
    estimate_pass(plan, copied, 4);
  }

  static void run(const Run& run) {
    for (const NewColumn& column : columns_of(run)) {
      if (column.is_shared()) continue;
      const View out = View::of(run.output()[column.name]);
      if (!column.is_converted()) {
        copy(run, column.values, out);
        continue;
      }
      auto* misfit = run.scratch<std::int64_t>(1);
      rescale(run, as_dense(run, column.values, column.values.dtype), column.rescaling, out,
              misfit);
      if (const std::int64_t point = run.read_back(misfit); point >= 0) {
        throw Error(fmt::format("the value of the point {} does not fit '{}', which is of {}",
                                point, column.name, name_of(column.dtype)));
      }
    }
  }
};

ONEPATH_OPERATOR(FromPoints);
ONEPATH_OPERATOR(ToPoints);

}  // namespace
}  // namespace onepath::array
