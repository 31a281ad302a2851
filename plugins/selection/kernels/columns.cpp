#include "kernels/columns.hpp"

#include "kernels/faults.hpp"

namespace onepath::selection {
namespace {

ONEPATH_INLINE void set_bits(Lane to, std::size_t row, std::uint64_t bits) {
  switch (to.dtype() & 0xff) {
    case 8: to.at<std::uint8_t>(row) = static_cast<std::uint8_t>(bits); break;
    case 16: to.at<std::uint16_t>(row) = static_cast<std::uint16_t>(bits); break;
    case 32: to.at<std::uint32_t>(row) = static_cast<std::uint32_t>(bits); break;
    default: to.at<std::uint64_t>(row) = bits;
  }
}

template <class Word>
void copy_words(const Run& run, Lane from, Lane to, std::size_t count) {
  for_each(run, count,
           [=] ONEPATH_SHARED(std::size_t row) { to.at<Word>(row) = from.at<Word>(row); });
}

void copy_lane(const Run& run, Lane from, Lane to, std::size_t count) {
  switch (size_of(to.dtype())) {
    case 1: return copy_words<std::uint8_t>(run, from, to, count);
    case 2: return copy_words<std::uint16_t>(run, from, to, count);
    case 4: return copy_words<std::uint32_t>(run, from, to, count);
    default: return copy_words<std::uint64_t>(run, from, to, count);
  }
}

}  // namespace

void fill_zeros(const Run& run, Lane to, std::size_t count) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) { set_bits(to, row, 0); });
}

void convert(const Run& run, Lane from, Lane to, std::size_t count) {
  const bool unscales = from.axis() != to.axis();
  if (from.dtype() == to.dtype() && !unscales) return copy_lane(run, from, to, count);
  const bool to_floating = is_floating(to.dtype());
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    if (to_floating) {
      to.set_floating(row, unscales ? from.value(row) : from.raw<double>(row));
    } else {
      set_bits(to, row, from.raw<std::uint64_t>(row));
    }
  });
}

void regrid(const Run& run, Lane from, Axis change, Lane to, std::size_t count) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    to.at<std::int32_t>(row) =
        static_cast<std::int32_t>(floor_of(change.value(from.at<std::int32_t>(row)) + 0.5));
  });
}

void multiply(const Run& run, Lane from, double factor, Lane to, std::size_t count) {
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    const auto product = static_cast<std::int64_t>(floor_of(from.raw<double>(row) * factor + 0.5));
    set_bits(to, row, static_cast<std::uint64_t>(product));
  });
}

void label_cells(const Run& run, Lane from, Lattice lattice, Axis naming, Lane to,
                 std::size_t count) {
  const auto length = static_cast<std::int64_t>(naming.scale);
  const auto origin = static_cast<std::int64_t>(naming.offset);
  for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    to.at<std::int64_t>(row) = lattice.index(from.at<std::int32_t>(row)) * length + origin;
  });
}

bool label_values(const Run& run, Lane from, Lane to, std::size_t count) {
  const bool is_plain = !is_floating(from.dtype()) && from.axis() == Axis{};
  if (is_plain && from.dtype() != ONEPATH_UINT64) {
    convert(run, from, to, count);
    return true;
  }
  return succeeds_for_each(run, count, [=] ONEPATH_SHARED(std::size_t row) {
    auto& label = to.at<std::int64_t>(row);
    if (is_plain) {
      label = from.raw<std::int64_t>(row);
      return label >= 0;
    }
    const double value = from.value(row);
    label = std::abs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : 0;
    return static_cast<double>(label) == value;
  });
}

}  // namespace onepath::selection
