// Moves numbers between binary records of one size and dense, little-endian columns.
#pragma once

#include "files/file.hpp"
#include "files/parallel_for.hpp"
#include "files/strided_copy.hpp"

namespace onepath::codec {

struct RecordTable {
  struct Field {
    std::size_t offset;
    std::size_t number_size;
    std::size_t numbers;  // in each record
    bool is_big_endian;
    std::byte* column;
  };

  std::uint64_t start;
  std::size_t rows;
  std::size_t record_size = 0;
  std::vector<Field> fields{};
};

void read_records(const InputFile& file, const RecordTable& table, const ParallelFor& parallel_for);

}  // namespace onepath::codec
