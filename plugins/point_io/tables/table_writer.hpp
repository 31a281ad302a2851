// The part of points.write that knows PLY, text and .npy files.
#pragma once

#include <onepath/sdk.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace onepath::points {

enum class TableFormat { ply, xyz, csv, npy };

// By the extension, in any letter case, which may also stand alone. A .txt file is CSV.
std::optional<TableFormat> table_format_of(const std::string& path);
std::vector<std::string> table_writer_extensions();
std::vector<Param> table_writer_params();

// A value is raw * scale + offset.
struct TableColumn {
  std::string name;
  onepath_dtype dtype;
  const void* data;         // dense, with a value for each row of the cloud
  std::uint32_t count = 1;  // values a row
  double scale = 1;
  double offset = 0;
  double unplaced = 0;  // for points that the reader set aside, unless the column is their file's
};

// Reads what `write_table` needs beside the columns, and estimates its time.
void plan_table_writer(const Plan& plan, const Value& cloud, TableFormat format);

// Without `rows`, it writes all of them.
void write_table(const Run& run, const Value& cloud, TableFormat format, const std::string& path,
                 std::span<const TableColumn> columns,
                 std::optional<std::span<const std::uint32_t>> rows);

}  // namespace onepath::points
