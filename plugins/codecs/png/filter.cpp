// Every few rows, the filter with the smallest differences is chosen for the rows that follow.
// Paeth's is left out: it costs several times as much, and photos are no smaller with it.
#include "png/filter.hpp"

namespace onepath::codec::png {
namespace {

enum Filter : std::uint8_t { sub = 1, up = 2, average = 3 };

constexpr std::size_t rows_for_each_choice = 16;

struct Row {
  const std::uint8_t* bytes;
  const std::uint8_t* above;
  std::size_t length;
  std::size_t pixel;  // in bytes
};

void apply(Filter filter, Row row, std::uint8_t* __restrict out) {
  const auto subtract = [&](auto predict) {
    for (std::size_t i = 0; i < row.pixel; ++i) out[i] = row.bytes[i] - predict(0, row.above[i]);
    for (std::size_t i = row.pixel; i < row.length; ++i) {
      out[i] = row.bytes[i] - predict(row.bytes[i - row.pixel], row.above[i]);
    }
  };
  switch (filter) {
    case sub: return subtract([](std::uint8_t left, std::uint8_t) { return left; });
    case up: return subtract([](std::uint8_t, std::uint8_t above) { return above; });
    case average:
      return subtract([](std::uint8_t left, std::uint8_t above) { return (left + above) / 2; });
  }
}

Filter choose(Row row, std::uint8_t* scratch) {
  row.length = std::min<std::size_t>(row.length, 1 << 24);  // so that the sum fits
  Filter best = sub;
  std::uint32_t least = UINT32_MAX;
  for (const Filter filter : {sub, up, average}) {
    apply(filter, row, scratch);
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < row.length; ++i) {
      sum += std::min<std::uint8_t>(scratch[i], -scratch[i]);
    }
    if (sum < least) best = filter;
    least = std::min(least, sum);
  }
  return best;
}

}  // namespace

Bytes filter_rows(const Encoding& task, std::size_t top, std::size_t count) {
  const std::size_t length = task.raster.row_bytes();
  Bytes filtered(count * (length + 1));
  const Bytes zeros(top == 0 ? length : 0);
  Filter filter = sub;
  for (std::size_t y = top; y < top + count; ++y) {
    const Row row{octets(task.rows(y, 1).data()),
                  octets(y == 0 ? zeros.data() : task.rows(y - 1, 1).data()), length,
                  task.raster.pixel_bytes()};
    const std::span out(&filtered[(y - top) * (length + 1)], length + 1);
    if (y == 1 || (y - top) % rows_for_each_choice == 0) filter = choose(row, octets(&out[1]));
    out[0] = std::byte{filter};
    apply(filter, row, octets(&out[1]));
    // Filters pair only bytes of the same significance, so the order can change afterwards.
    swap_bytes(out.subspan(1), task.raster.type.size);
  }
  return filtered;
}

}  // namespace onepath::codec::png
