#include "records/table.hpp"

namespace onepath::codec {
namespace {

// A constant size makes each copy one instruction.
template <class Copy>
void with_constant(std::size_t size, Copy copy) {
  switch (size) {
    case 1: return copy(std::integral_constant<std::size_t, 1>());
    case 2: return copy(std::integral_constant<std::size_t, 2>());
    case 4: return copy(std::integral_constant<std::size_t, 4>());
    case 8: return copy(std::integral_constant<std::size_t, 8>());
    default: return copy(size);
  }
}

}  // namespace

void copy_strided(const std::byte* from, std::size_t from_stride, std::byte* to,
                  std::size_t to_stride, std::size_t size, std::size_t count) {
  with_constant(size, [=](auto bytes) {
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_stride, from + i * from_stride, bytes);
    }
  });
}

void gather_strided(const std::byte* from, std::size_t from_stride,
                    std::span<const std::uint32_t> rows, std::size_t size, std::byte* to) {
  with_constant(size, [=](auto bytes) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::memcpy(to + i * bytes, from + rows[i] * from_stride, bytes);
    }
  });
}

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
