#include "kernels/sorter.hpp"

namespace onepath::selection {

void Sorter::sort_by_keys(const Run& run, std::size_t count, int bits) {
  sort(run, count, bits, keys, spare_keys, rows, spare_rows);
}

}  // namespace onepath::selection
