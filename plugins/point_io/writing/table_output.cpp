#include "point_io/writing/table_output.hpp"

#include <onepath/sdk/points.hpp>

#include "point_io/tables/table_cloud.hpp"
#include "point_io/writing/columns.hpp"

namespace onepath::points::writing {
namespace {

TableColumn table_column(const Buffer& buffer, const Placement& placement) {
  if (const auto axis = axis_named(buffer.name()); axis && placement.is_moved()) {
    return {.name = buffer.name(),
            .dtype = ONEPATH_INT32,
            .data = placement.raw(*axis),
            .scale = placement.grid().scale.at(*axis),
            .offset = placement.grid().offset.at(*axis)};
  }
  return {.name = buffer.name(),
          .dtype = buffer.dtype(),
          .data = buffer.data(),
          .count = values_per_point(buffer),
          .scale = scale(buffer),
          .offset = offset(buffer),
          .unplaced = buffer.attribute<double>(unplaced_attribute).value_or(0)};
}

}  // namespace

void plan_table_output(const Plan& plan, TableFormat format) {
  for (const std::string& name : chosen_columns(plan)) read_column(plan.input(), name);
  plan_table_writer(plan, plan.input(), format);
}

void write_tables(const Run& run, TableFormat format, const Placement& placement,
                  std::span<const Part> parts) {
  const Value cloud = run.input();
  std::vector<TableColumn> columns;
  for (const std::string& name : chosen_columns(run))
    columns.push_back(table_column(cloud[name], placement));
  for (const Part& part : parts) write_table(run, cloud, format, part.path, columns, part.rows);
}

}  // namespace onepath::points::writing
