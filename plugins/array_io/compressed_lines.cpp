#include "array_io/compressed_lines.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace onepath::array {
namespace {

// As NumPy adds: integers wrap around.
void add_to(std::byte* total, const std::byte* item, onepath_dtype dtype) {
  numeric::with_dtype(dtype, [&]<class T>(T) {
    T& sum = *reinterpret_cast<T*>(total);
    const T more = *reinterpret_cast<const T*>(item);
    if constexpr (std::is_integral_v<T>) {
      sum = static_cast<T>(numeric::convert<std::uint64_t>(sum) +
                           numeric::convert<std::uint64_t>(more));
    } else if constexpr (std::is_same_v<T, numeric::Half>) {
      sum = numeric::to_half(numeric::widened(sum) + numeric::widened(more));
    } else {
      sum = sum + more;
    }
  });
}

}  // namespace

void group_by_line(const Entries& entries, const CompressedLines& matrix) {
  const std::size_t size = size_of(matrix.dtype);
  std::ranges::fill(matrix.starts, 0);
  for (const std::int32_t line : entries.lines) ++matrix.starts[line];
  // These are the lines' ends, and move back to their starts as the lines fill.
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  for (std::size_t entry = entries.lines.size(); entry-- > 0;) {
    const auto place = static_cast<std::size_t>(--matrix.starts[entries.lines[entry]]);
    matrix.indices[place] = entries.indices[entry];
    std::memcpy(matrix.values + place * size, entries.values + entry * size, size);
  }
}

void sort_and_sum(const CompressedLines& matrix) {
  const std::size_t size = size_of(matrix.dtype);
  std::vector<std::uint64_t> order;  // an index, above its place in the line
  std::vector<std::byte> values;
  std::size_t kept = 0;
  for (std::size_t line = 0; line + 1 < matrix.starts.size(); ++line) {
    const auto start = static_cast<std::size_t>(matrix.starts[line]);
    const std::span indices(matrix.indices + start, matrix.indices + matrix.starts[line + 1]);
    matrix.starts[line] = static_cast<std::int32_t>(kept);
    if (kept == start &&
        std::ranges::adjacent_find(indices, std::greater_equal()) == indices.end()) {
      kept += indices.size();
      continue;
    }
    order.clear();
    for (const std::int32_t index : indices) {
      order.push_back(static_cast<std::uint64_t>(index) << 32 | order.size());
    }
    std::ranges::sort(order);
    values.assign(matrix.values + start * size, matrix.values + (start + indices.size()) * size);
    const std::size_t first = kept;
    for (const std::uint64_t entry : order) {
      const auto index = static_cast<std::int32_t>(entry >> 32);
      const std::byte* value = &values[(entry & UINT32_MAX) * size];
      if (kept > first && matrix.indices[kept - 1] == index) {
        add_to(matrix.values + (kept - 1) * size, value, matrix.dtype);
      } else {
        matrix.indices[kept] = index;
        std::memcpy(matrix.values + kept++ * size, value, size);
      }
    }
  }
  matrix.starts.back() = static_cast<std::int32_t>(kept);
}

}  // namespace onepath::array
