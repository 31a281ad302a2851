#include "point_io/writing/columns.hpp"

#include <onepath/sdk/points.hpp>
#include <utility>

#include "point_io/las_cloud.hpp"

namespace onepath::points::writing {

Param columns_param() {
  return {.name = "columns",
          .type = Type::string,
          .doc = "The only columns to write, in this order. LAS always gets x, y and z.",
          .list = true};
}

std::vector<std::string> chosen_columns(const Call& call) {
  const auto wanted = call.optional_param<std::vector<std::string>>("columns");
  if (!wanted) return column_names(call.input());
  std::vector<std::string> names;
  for (const std::string& each : *wanted) {
    std::string name = find_column(call.input(), each);
    if (std::ranges::count(names, name) > 0) throw Error("'columns' has '" + name + "' twice");
    names.push_back(std::move(name));
  }
  if (names.empty()) throw Error("'columns' is empty");
  return names;
}

std::uint32_t values_per_point(const Buffer& column) {
  return column.shape().size() == 1 ? 1 : static_cast<std::uint32_t>(column.shape()[1]);
}

void read_column(const Value& cloud, const std::string& name) {
  const Buffer column = cloud.read(name);
  if (std::ranges::count(las_dtypes, column.dtype()) == 0)
    throw Error("a point file cannot hold '" + name + "', which is " + name_of(column.dtype()));
  const Shape& shape = column.shape();
  if (shape.empty() || shape.size() > 2 || std::cmp_not_equal(shape[0], count(cloud)) ||
      !column.is_dense()) {
    throw Error("'" + name + "' is not a dense column with one row for each point");
  }
}

}  // namespace onepath::points::writing
