#include "point_io/tables/restored_table.hpp"

#include <cmath>
#include <cstring>
#include <onepath/sdk/points.hpp>

#include "point_io/tables/dense_values.hpp"
#include "point_io/tables/stored_axes.hpp"
#include "records/table.hpp"

namespace onepath::points {
namespace {

// Whether each of the file's coordinates still rounds to the cloud's.
bool is_unmoved(const TableColumn& axis, const StoredAxis& exact, std::size_t rows) {
  constexpr std::size_t share = 1 << 12;
  const auto* raw = static_cast<const std::int32_t*>(axis.data);
  const double slack = exact_slack * axis.scale;
  std::vector<double> spare;
  for (std::size_t first = 0; first < rows; first += share) {
    for (const double value : exact.values(first, std::min(share, rows - first), spare)) {
      if (std::abs(*raw++ * axis.scale + axis.offset - value) > slack) return false;
    }
  }
  return true;
}

// What the file had in that column, unless a step has said what such points get.
const UnplacedPoints::Column* own_values(const Value& cloud, const TableColumn& column,
                                         const UnplacedPoints& unplaced) {
  std::string name = column.name;
  if (cloud.has(name)) {
    if (cloud[name].attribute<double>(unplaced_attribute)) return nullptr;
    name = cloud[name].attribute<std::string>(table_column_attribute).value_or(name);
  }
  const auto found = std::ranges::find(unplaced.columns, name, &UnplacedPoints::Column::name);
  const bool fits = found != unplaced.columns.end() && found->width == column.count;
  return fits ? &*found : nullptr;
}

}  // namespace

void RestoredTable::plan(const Value& cloud) {
  if (!cloud.has(exact_buffers[0])) return;
  for (const char* buffer : exact_buffers) cloud.read(buffer);
  if (cloud.has(source_rows_label)) cloud.read(source_rows_label);
}

RestoredTable::RestoredTable(const Value& cloud, std::span<const TableColumn> columns,
                             bool has_all_rows)
    : cloud_(cloud), columns_(columns.begin(), columns.end()), row_count_(count(cloud)) {
  if (!cloud.has(exact_buffers[0])) return;
  const bool is_as_read =
      has_all_rows && !cloud.has(source_rows_label) && row_count_ == cloud[exact_buffers[0]].size();
  const auto* unplaced =
      is_as_read ? cloud.attachment<UnplacedPoints>(unplaced_attachment) : nullptr;
  for (TableColumn& column : columns_) {
    const std::optional<std::size_t> axis = axis_named(column.name);
    const bool is_moved_axis = axis && !restore_digits(column, *axis);
    if (unplaced != nullptr) put_back(column, *unplaced, is_moved_axis);
  }
  if (unplaced != nullptr) row_count_ += unplaced->rows.size();
}

bool RestoredTable::restore_digits(TableColumn& axis, std::size_t number) {
  const Buffer exact = cloud_[exact_buffers[number]];
  const auto grid = exact.attribute<std::vector<double>>(exact_grid_attribute);
  if (axis.dtype != ONEPATH_INT32 || grid != std::vector{axis.scale, axis.offset}) return false;
  StoredAxis stored{static_cast<const std::byte*>(exact.data()), exact.dtype()};
  const std::size_t size = size_of(stored.dtype);
  if (!exact.is_dense()) {  // a program's own array
    codec::Bytes dense(exact.size() * size);
    const auto stride = exact.strides()[0];
    for (std::int64_t row = 0; row < exact.shape()[0]; ++row) {
      std::memcpy(dense.data() + row * size, stored.data + row * stride, size);
    }
    stored.data = keep(std::move(dense));
  }
  if (cloud_.has(source_rows_label) && row_count_ > 0) {
    const std::span rows(cloud_[source_rows_label].as<const std::uint32_t>(), row_count_);
    if (std::ranges::max(rows) >= exact.size()) return false;
    codec::Bytes gathered(row_count_ * size);
    codec::gather_strided(stored.data, size, rows, size, gathered.data());
    stored.data = keep(std::move(gathered));
  } else if (row_count_ > exact.size()) {
    return false;
  }
  if (!is_unmoved(axis, stored, row_count_)) return false;
  axis = {axis.name, stored.dtype, stored.data};
  return true;
}

void RestoredTable::put_back(TableColumn& column, const UnplacedPoints& unplaced,
                             bool is_moved_axis) {
  if (column.scale != 1 || column.offset != 0 || is_moved_axis) {
    codec::Bytes scaled(row_count_ * column.count * sizeof(double));
    convert_dense(column.data, column.dtype, scaled.data(), ONEPATH_FLOAT64,
                  row_count_ * column.count);
    apply_scale(scaled, column.scale, column.offset);
    column = {.name = column.name,
              .dtype = ONEPATH_FLOAT64,
              .data = keep(std::move(scaled)),
              .count = column.count,
              .unplaced = is_moved_axis ? NAN : column.unplaced};
  }
  const std::size_t values = unplaced.rows.size() * column.count;
  codec::Bytes inserted(values * size_of(column.dtype));
  if (const auto* own = is_moved_axis ? nullptr : own_values(cloud_, column, unplaced)) {
    convert_dense(own->values.data(), own->dtype, inserted.data(), column.dtype, values);
  } else {
    const std::vector<double> filling(values, column.unplaced);
    convert_dense(filling.data(), ONEPATH_FLOAT64, inserted.data(), column.dtype, values);
  }

  const std::size_t size = size_of(column.dtype) * column.count;
  const codec::ByteView placed(static_cast<const std::byte*>(column.data), row_count_ * size);
  codec::Bytes all;
  all.reserve(placed.size() + inserted.size());
  std::size_t taken = 0;  // bytes of `placed`
  for (std::size_t i = 0; i < unplaced.rows.size(); ++i) {
    const std::size_t before = (unplaced.rows[i] - i) * size;
    codec::append(all, placed.subspan(taken, before - taken));
    codec::append(all, std::span(inserted).subspan(i * size, size));
    taken = before;
  }
  codec::append(all, placed.subspan(taken));
  column.data = keep(std::move(all));
}

const std::byte* RestoredTable::keep(codec::Bytes values) {
  return kept_.emplace_back(std::move(values)).data();
}

}  // namespace onepath::points
