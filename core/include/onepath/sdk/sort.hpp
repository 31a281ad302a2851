// A stable sort of rows by unsigned keys, for both paths.
#pragma once

#include <onepath/sdk/for_each.hpp>

#include <cstdint>

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#else
#include <onepath/sdk/radix_sort.hpp>
#endif

namespace onepath {

// Scratch memory that `sort` needs, at most.
constexpr std::size_t sort_scratch_bytes(std::size_t count) {
  return count + (std::size_t{1} << 16);
}

// Sorts `count` keys, all below 2^bits, and their rows along with them. Equal keys keep their
// order. The spare arrays are as long as the others; the result ends in `keys` and `rows`, which
// may have traded places with their spares.
template <class Key, class Row>
void sort(const Run& run, std::size_t count, int bits, Key*& keys, Key*& spare_keys, Row*& rows,
          Row*& spare_rows) {
  static_assert(std::is_unsigned_v<Key>);
  if (count < 2 || bits == 0) return;
#ifdef __CUDACC__
  cub::DoubleBuffer<Key> key_buffers(keys, spare_keys);
  cub::DoubleBuffer<Row> row_buffers(rows, spare_rows);
  std::size_t bytes = 0;
  const auto sort_pairs = [&](void* scratch) {
    check_cuda(cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, row_buffers, count, 0,
                                               bits, cuda_stream(run)),
               "sort");
  };
  sort_pairs(nullptr);  // only sets `bytes`
  sort_pairs(run.scratch<std::byte>(bytes));
  if (key_buffers.Current() != keys) std::swap(keys, spare_keys);
  if (row_buffers.Current() != rows) std::swap(rows, spare_rows);
#else
  detail::RadixSort<Key, Row>({keys, rows}, {spare_keys, spare_rows}).sort(run, count);
#endif
}

}  // namespace onepath
