#include "records/table.hpp"

namespace onepath::codec {
void read_records(const InputFile& file, const RecordTable& table,
                  const ParallelFor& parallel_for) {
  file.require(table.start, checked_product(table.rows, table.record_size));
  if (table.fields.empty()) return;
  const std::size_t share = std::max<std::size_t>((256 << 10) / table.record_size, 1);
  parallel_for((table.rows + share - 1) / share, [&](std::size_t number) {
    const std::size_t first = number * share;
    const std::size_t rows = std::min(share, table.rows - first);
    const Bytes records =
        file.read(table.start + first * table.record_size, rows * table.record_size);
    for (const RecordTable::Field& field : table.fields) {
      const std::size_t size = field.number_size * field.numbers;
      std::byte* to = field.column + first * size;
      copy_strided(&records[field.offset], table.record_size, to, size, size, rows);
      if (field.is_big_endian) swap_bytes({to, rows * size}, field.number_size);
    }
  });
}

}  // namespace onepath::codec
