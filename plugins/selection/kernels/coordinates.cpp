#include "kernels/coordinates.hpp"

#include <onepath/sdk/point_rows.hpp>

namespace onepath::selection {
namespace {

template <class Word>
void copy_rows(const Run& run, points::RowWords<Word> from, std::size_t rows,
               points::RowWords<Word> to) {
  for_each(run, rows, [=] ONEPATH_SHARED(std::size_t row) {
    for (std::int64_t word = 0; word < to.width; ++word) to.at(row, word) = from.at(row, word);
  });
}

}  // namespace

void quantize(const Run& run, const std::optional<points::Grid>& preferred) {
  const Value cloud = run.input();
  using points::ScaledColumn;
  points::put_on_grid(
      run, {ScaledColumn(cloud["x"]), ScaledColumn(cloud["y"]), ScaledColumn(cloud["z"])},
      points::count(cloud), preferred);
}

void dequantize(const Run& run, std::size_t axis) {
  const Value cloud = run.input();
  const Buffer column = cloud[points::axis_names.at(axis)];
  const bool has_digits = points::is_on_exact_grid(cloud, axis);
  const Buffer digits = has_digits ? cloud[points::exact_buffers.at(axis)] : column;
  const std::size_t exact_rows = has_digits ? digits.size() : 0;
  const std::uint32_t* sources = has_digits && cloud.has(points::source_rows_label)
                                     ? cloud[points::source_rows_label].as<const std::uint32_t>()
                                     : nullptr;
  const points::ScaledColumn rounded(column);
  const points::ScaledColumn exact(digits);
  const double slack = points::exact_slack * std::abs(points::scale(column));
  auto* to = run.output()[column.name()].as<double>();
  for_each(run, column.size(), [=] ONEPATH_SHARED(std::size_t row) {
    const std::size_t source = sources == nullptr ? row : sources[row];
    const double value = rounded[row];
    const double finer = source < exact_rows ? exact[source] : value;
    to[row] = std::abs(finer - value) <= slack ? finer : value;
  });
}

void densify(const Run& run, const std::string& column) {
  const Buffer to = run.output()[column];
  points::with_word_of(to, [&](auto zero) {
    using Words = points::RowWords<decltype(zero)>;
    copy_rows(run, Words(run.input()[column]), points::count(run.input()), Words(to));
  });
}

}  // namespace onepath::selection
