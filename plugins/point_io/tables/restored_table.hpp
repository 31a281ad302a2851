// Gives a cloud's columns back what reading a table took from them: the digits that its grid does
// not hold, and the points that were set aside.
#pragma once

#include "point_io/tables/table_cloud.hpp"
#include "point_io/tables/table_writer.hpp"

namespace onepath::points {

class RestoredTable {
 public:
  static void plan(const Value& cloud);

  RestoredTable(const Value& cloud, std::span<const TableColumn> columns, bool has_all_rows);

  std::span<const TableColumn> columns() const { return columns_; }
  std::size_t row_count() const { return row_count_; }

 private:
  bool restore_digits(TableColumn& axis, std::size_t number);
  void put_back(TableColumn& column, const UnplacedPoints& unplaced, bool is_moved_axis);
  const std::byte* keep(codec::Bytes values);

  Value cloud_;
  std::vector<TableColumn> columns_;
  std::size_t row_count_;
  std::vector<codec::Bytes> kept_;
};

}  // namespace onepath::points
