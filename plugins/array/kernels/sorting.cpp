// All lines are sorted as one list, whose keys start with the line's number. Where that leaves no
// room for the value, the list is sorted by value and then by line.
#include "kernels/sorting.hpp"

#include <bit>
#include <onepath/sdk/sort.hpp>

#include "kernels/order.hpp"

namespace onepath::array {

void sort_lines(const Run& run, const View& from, Sorting sorting, const View& to) {
  const Lines lines = sorting.lines;
  const std::size_t count = lines.size();
  if (count == 0) return;
  auto* keys = run.scratch<UInt64>(count);
  auto* spare_keys = run.scratch<UInt64>(count);
  auto* rows = run.scratch<std::uint32_t>(count);
  auto* spare_rows = run.scratch<std::uint32_t>(count);

  const Keys<Elements> values{Elements(from), sorting.is_descending, false};
  const int value_bits = key_bits(from.dtype);
  const auto line_bits = static_cast<int>(std::bit_width(lines.count() - 1));
  const bool both_fit = line_bits > 0 && value_bits + line_bits <= 64;
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) {
    keys[i] = both_fit ? values[i] | lines.line_of(i) << value_bits : values[i];
    rows[i] = static_cast<std::uint32_t>(i);
  });
  sort(run, count, value_bits + (both_fit ? line_bits : 0), keys, spare_keys, rows, spare_rows);
  if (line_bits > 0 && !both_fit) {
    for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) { keys[i] = lines.line_of(rows[i]); });
    sort(run, count, line_bits, keys, spare_keys, rows, spare_rows);
  }

  const std::byte* in = from.data();
  std::byte* out = to.data();
  const std::size_t bytes = size_of(to.dtype);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t i) {
    const std::size_t source = rows[lines.line_of(i) * lines.length + lines.place_of(i)];
    if (sorting.gives_places) {
      reinterpret_cast<std::size_t*>(out)[i] = lines.place_of(source);
    } else {
      move_element(out, i, in, source, bytes);
    }
  });
}

void reserve_sorting(const Plan& plan, Lines lines) {
  const std::size_t count = lines.size();
  if (count > UINT32_MAX) throw Error("it sorts at most " + std::to_string(UINT32_MAX) + " values");
  for (int twice = 0; twice < 2; ++twice) {
    plan.reserve_scratch(count * sizeof(UInt64));
    plan.reserve_scratch(count * sizeof(std::uint32_t));
    plan.reserve_scratch(sort_scratch_bytes(count));
  }
}

}  // namespace onepath::array
