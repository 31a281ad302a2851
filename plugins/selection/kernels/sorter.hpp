// Rows with 64-bit keys, in scratch memory.
#pragma once

#include <onepath/sdk/sort.hpp>

namespace onepath::selection {

struct Sorter {
  static std::size_t scratch_bytes(std::size_t count, std::size_t sorts = 1) {
    return 24 * count + sorts * sort_scratch_bytes(count) + 4096;
  }

  Sorter(const Run& run, std::size_t count)
      : keys(run.scratch<std::uint64_t>(count)),
        spare_keys(run.scratch<std::uint64_t>(count)),
        rows(run.scratch<std::uint32_t>(count)),
        spare_rows(run.scratch<std::uint32_t>(count)) {}

  // Stable. The arrays may trade places with their spares.
  void sort_by_keys(const Run& run, std::size_t count, int bits);

  std::uint64_t* keys;
  std::uint64_t* spare_keys;
  std::uint32_t* rows;
  std::uint32_t* spare_rows;
};

}  // namespace onepath::selection
