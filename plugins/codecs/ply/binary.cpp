// Elements without lists have one size, and are read in parallel. Others must be walked through.
#include "files/cursor.hpp"
#include "files/fail.hpp"
#include "ply/vertices.hpp"
#include "records/table.hpp"

namespace onepath::codec::ply {
namespace {

void skip_bytes(Cursor& cursor, std::uint64_t count) {
  while (count > 0) count -= cursor.take_some(count).size();
}

void take_number(Cursor& cursor, std::span<std::byte> to, bool is_big_endian) {
  cursor.take(to);
  if (is_big_endian) swap_bytes(to, to.size());
}

// `columns` is empty for an element that is not wanted.
void walk(Cursor& cursor, const Element& element, Columns columns, bool is_big_endian) {
  for (std::uint64_t row = 0; row < element.count; ++row) {
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
      const auto& [name, type, length_type] = element.properties[i];
      if (!columns.empty() && columns[i] != nullptr) {
        take_number(cursor, {columns[i] + row * type.size, type.size}, is_big_endian);
        continue;
      }
      std::uint64_t length = length_type ? 0 : 1;
      if (length_type) {
        take_number(cursor, std::as_writable_bytes(std::span(&length, 1)).first(length_type->size),
                    is_big_endian);
      }
      skip_bytes(cursor, checked_product(length, type.size));
    }
  }
}

}  // namespace

bool read_binary(const InputFile& file, const Header& header, Columns columns,
                 const ParallelFor& parallel_for) {
  const Element& vertices = header.vertices();
  const bool is_big_endian = header.encoding == Encoding::big_endian;
  Cursor cursor(file);
  skip_bytes(cursor, header.size);
  for (const Element& element : std::span(header.elements.data(), &vertices)) {
    element.has_lists() ? walk(cursor, element, {}, is_big_endian)
                        : skip_bytes(cursor, element.count * element.least_size());
  }
  // Some programs end the file with a line break.
  const auto is_followed = [&](std::uint64_t end) { return file.size() - end > 2; };
  if (vertices.has_lists()) {
    walk(cursor, vertices, columns, is_big_endian);
    return is_followed(cursor.position());
  }
  RecordTable table{cursor.position(), vertices.count};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t size = vertices.properties[i].type.size;
    if (columns[i] != nullptr) {
      table.fields.push_back({table.record_size, size, 1, is_big_endian, columns[i]});
    }
    table.record_size += size;
  }
  read_records(file, table, parallel_for);
  return is_followed(table.start + table.rows * table.record_size);
}

}  // namespace onepath::codec::ply
