// Builds the canonical form of a sparse matrix. A line is a row of CSR, or a column of CSC.
#pragma once

#include <span>

#include "numeric/dtypes.hpp"

namespace onepath::array {

// Memory that someone else owns.
struct CompressedLines {
  std::span<std::int32_t> starts;  // one more than there are lines
  std::int32_t* indices;
  std::byte* values;
  onepath_dtype dtype;
};

// Entries in any order, whose places are in range.
struct Entries {
  std::span<const std::int32_t> lines;
  const std::int32_t* indices;
  const std::byte* values;
};

// Keeps the order of the entries within each line.
void group_by_line(const Entries& entries, const CompressedLines& matrix);

// In place. Duplicates are added in their order.
void sort_and_sum(const CompressedLines& matrix);

}  // namespace onepath::array
