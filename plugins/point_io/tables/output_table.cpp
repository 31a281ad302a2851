#include "point_io/tables/output_table.hpp"

#include <cmath>

#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "point_io/tables/dense_values.hpp"
#include "records/table.hpp"

namespace onepath::points {
namespace {

constexpr std::size_t block_values = 1 << 15;

onepath_dtype written_type(const OutputColumn& column) {
  if (column.is_scaled()) return ONEPATH_FLOAT64;
  if (column.dtype == ONEPATH_BOOL8) return ONEPATH_UINT8;
  return column.dtype == ONEPATH_FLOAT16 ? ONEPATH_FLOAT32 : column.dtype;
}

}  // namespace

OutputTable::OutputTable(std::span<const TableColumn> sources, std::size_t source_rows, Rows rows)
    : rows_(rows), row_count_(rows ? rows->size() : source_rows) {
  if (sources.empty()) codec::fail("there is no column to write");
  for (const TableColumn& source : sources) {
    const std::size_t size = size_of(source.dtype);
    for (std::size_t part = 0; part < source.count; ++part) {
      OutputColumn column{source.count == 1 ? source.name : fmt::format("{}_{}", source.name, part),
                          source.dtype,
                          static_cast<const std::byte*>(source.data) + part * size,
                          source.count * size,
                          source.scale,
                          source.offset,
                          source.dtype};
      column.written = written_type(column);
      columns.push_back(std::move(column));
    }
  }
}

codec::Bytes OutputTable::raw(const OutputColumn& column, RowBlock block,
                              onepath_dtype dtype) const {
  const std::size_t size = size_of(column.dtype);
  codec::Bytes dense(block.count * size);
  if (rows_) {
    codec::gather_strided(column.data, column.stride, rows_->subspan(block.first, block.count),
                          size, dense.data());
  } else {
    codec::copy_strided(column.data + block.first * column.stride, column.stride, dense.data(),
                        size, size, block.count);
  }
  if (dtype == column.dtype) return dense;
  codec::Bytes converted(block.count * size_of(dtype));
  convert_dense(dense.data(), column.dtype, converted.data(), dtype, block.count);
  return converted;
}

codec::Bytes OutputTable::values(const OutputColumn& column, RowBlock block) const {
  codec::Bytes dense = raw(column, block, column.written);
  if (column.is_scaled()) apply_scale(dense, column.scale, column.offset);
  return dense;
}

void OutputTable::write_as_float64(OutputColumn& column, const char* format) const {
  const bool may_round = column.written == ONEPATH_INT64 || column.written == ONEPATH_UINT64;
  column.written = ONEPATH_FLOAT64;
  for (std::size_t first = 0; may_round && first < row_count_; first += block_values) {
    const codec::Bytes dense = values(column, {first, std::min(block_values, row_count_ - first)});
    for (std::size_t at = 0; at < dense.size(); at += sizeof(double)) {
      if (std::abs(codec::load<double>(&dense[at])) < 0x1p53) continue;
      codec::fail(
          "{} would round the long integers in {}; write .csv or .npy with a header, or leave that "
          "column out",
          format, codec::excerpt(column.name));
    }
  }
}

void OutputTable::write(const Run& run, const std::string& path, std::string_view head,
                        const std::function<codec::Bytes(RowBlock)>& encode) const {
  const std::size_t rows = std::max<std::size_t>(block_values / columns.size(), 256);
  const auto encode_block = [&](std::size_t number) {
    return encode({number * rows, std::min(rows, row_count_ - number * rows)});
  };
  codec::OutputFile file(path);
  const codec::Sink sink = appender(file);
  sink(codec::bytes_of(head));
  codec::write_in_order((row_count_ + rows - 1) / rows, run.codec_threads(), encode_block, sink);
  file.close();
}

codec::Bytes pack_records(const OutputTable& table, RowBlock block) {
  std::size_t record_size = 0;
  for (const OutputColumn& column : table.columns) record_size += size_of(column.written);
  codec::Bytes records(block.count * record_size);
  std::byte* field = records.data();
  for (const OutputColumn& column : table.columns) {
    const std::size_t size = size_of(column.written);
    codec::copy_strided(table.values(column, block).data(), size, field, record_size, size,
                        block.count);
    field += size;
  }
  return records;
}

}  // namespace onepath::points
