#include <fmt/core.h>
#include <onepath/sdk/points.hpp>

#include "expr/names.hpp"
#include "expr/results.hpp"
#include "formula/interval.hpp"

namespace onepath::expr {
namespace {

Member& column_named(const std::string& name, Subject& cloud, std::optional<onepath_dtype> dtype) {
  std::vector<Member>& columns = cloud.members;
  auto found = std::ranges::find(columns, name, &Member::name);
  if (found == columns.end()) {
    found = std::ranges::find_if(
        columns, [&](const Member& column) { return differ_at_most_in_case(column.name, name); });
  }
  if (dtype == ONEPATH_BOOL8) dtype = ONEPATH_UINT8;  // no format of points has bool
  const Shape rows = cloud.input["x"].shape();
  if (found == columns.end()) {
    return columns.emplace_back(Member{name, dtype.value_or(ONEPATH_FLOAT32), rows});
  }
  if (dtype && *dtype != found->dtype) {
    throw Error(fmt::format("the column '{}' stays {}; 'dtype' is for a new column", found->name,
                            name_of(found->dtype)));
  }
  if (found->shape != rows) {
    throw Error(fmt::format("the column '{}' has several values for each point", found->name));
  }
  return *found;
}

// What the column will hold, once a check has seen to it that this fits.
Wire raw_value(Workspace& workspace, Wire value, const Member& column) {
  if (column.is_scaled()) {
    value = value.as(ONEPATH_FLOAT64);
    value = (value - value.like(column.offset)) / value.like(column.scale);
  }
  const std::string complaint = fmt::format("a value does not fit the column '{}', which is {}",
                                            column.name, name_of(column.dtype));
  if (numeric::holds_integers(column.dtype)) {
    value = value.is_real() ? apply(formula::Op::round_to_even, value) : value;
    const auto [low, high] = formula::Interval::of(column.dtype);
    const Wire real = value.as(ONEPATH_FLOAT64);
    const bool is_coordinate = column.name == "x" || column.name == "y" || column.name == "z";
    workspace.forbid(
        ~((real.like(low) <= real) & (real < real.like(high + 1))), column.shape,
        fmt::format("{} and holds {:.12g} to {:.12g}; clip() limits a value{}", complaint,
                    low * column.scale + column.offset, high * column.scale + column.offset,
                    is_coordinate ? ", and points.transform moves the grid too" : ""));
  } else if (value.is_real() && numeric::holds_reals(column.dtype) && column.dtype < value.type()) {
    const Wire overflows = is_infinite(Term::of(value).cast(column.dtype).re) & is_finite(value);
    workspace.forbid(overflows, column.shape, complaint);
  }
  return value;
}

}  // namespace

Subject with_new_column(const Request& request, Subject subject) {
  if (!request.column) throw Error("a formula on points needs 'column', to name its result");
  Member& column = column_named(*request.column, subject, request.dtype);
  const auto grid_for = [&](const std::optional<Shape>& shape) {
    if (!shape || numeric::broadcast_shape(*shape, column.shape) == column.shape)
      return column.shape;
    throw Error(fmt::format("the result's shape {} does not fit a column's {}",
                            array::shape_text(*shape), array::shape_text(column.shape)));
  };
  const Term term =
      translate(request.syntax, request.workspace.builder(), request.names, grid_for).term;
  if (term.im || numeric::holds_complex(column.dtype)) {
    throw Error("a column cannot be complex; take abs() or real() of the result");
  }
  column.computed = Term::of(raw_value(request.workspace, term.re, column)).stored(column.dtype);
  return subject;
}

}  // namespace onepath::expr
