// The rows and columns that a PLY, text or .npy file is to hold, fetched a block at a time.
#pragma once

#include "files/appender.hpp"
#include "point_io/tables/table_writer.hpp"

namespace onepath::points {

// One value for each point. A TableColumn with several gives as many of these.
struct OutputColumn {
  bool is_scaled() const { return scale != 1 || offset != 0; }

  std::string name;
  onepath_dtype dtype;  // of `data`
  const std::byte* data;
  std::size_t stride;  // in bytes
  double scale;
  double offset;
  onepath_dtype written;
};

struct RowBlock {
  std::size_t first;
  std::size_t count;
};

class OutputTable {
 public:
  using Rows = std::optional<std::span<const std::uint32_t>>;

  OutputTable(std::span<const TableColumn> sources, std::size_t source_rows, Rows rows);

  std::size_t row_count() const { return row_count_; }

  // These are dense. `raw` has that type, and `values` are scaled and have the written one.
  codec::Bytes raw(const OutputColumn& column, RowBlock block, onepath_dtype dtype) const;
  codec::Bytes values(const OutputColumn& column, RowBlock block) const;

  // Throws if that would round an integer.
  void write_as_float64(OutputColumn& column, const char* format) const;

  // The head, and then the blocks, which the job's threads encode.
  void write(const Run& run, const std::string& path, std::string_view head,
             const std::function<codec::Bytes(RowBlock)>& encode) const;

  std::vector<OutputColumn> columns;

 private:
  Rows rows_;
  std::size_t row_count_;
};

// Packed and little-endian.
codec::Bytes pack_records(const OutputTable& table, RowBlock block);

}  // namespace onepath::points
