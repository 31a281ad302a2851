#include "point_io/tables/text_output.hpp"

#include <charconv>
#include <cmath>

#include "csv/records.hpp"
#include "point_io/tables/column_names.hpp"

namespace onepath::points {
namespace {

// A sign, 16 digits, the point, the decimals and a delimiter.
constexpr std::size_t longest_cell = 19 + TextStyle::most_decimals;

// A scale and an offset that are decimal fractions. The values are then printed from integers,
// which gives 289814.15 where float64 arithmetic gives 289814.15000000002.
struct DecimalSteps {
  static std::optional<DecimalSteps> of(const OutputColumn& column) {
    if (!column.is_scaled() || size_of(column.dtype) > 4 || column.dtype == ONEPATH_FLOAT32 ||
        column.dtype == ONEPATH_FLOAT16) {
      return std::nullopt;
    }
    const auto is_whole = [](double value, double limit) {
      return std::abs(value) < limit &&
             std::abs(value - std::rint(value)) <= std::abs(value) * 0x1p-51;
    };
    for (std::uint64_t unit = 10; unit <= 1'000'000'000'000'000; unit *= 10) {
      const double step = column.scale * static_cast<double>(unit);
      const double start = column.offset * static_cast<double>(unit);
      if (is_whole(step, 0x1p30) && is_whole(start, 0x1p47)) {
        return DecimalSteps{std::llrint(step), std::llrint(start), unit};
      }
    }
    return std::nullopt;
  }

  char* print(char* out, std::int64_t raw) const {
    const std::int64_t value = raw * step + start;
    if (value < 0) *out++ = '-';
    const auto magnitude = static_cast<std::uint64_t>(std::abs(value));
    char* point = std::to_chars(out, out + longest_cell, magnitude / unit).ptr;
    char* end = std::to_chars(point, out + longest_cell, unit + magnitude % unit).ptr;
    *point = '.';  // in place of the 1 that kept the leading zeros
    while (end > point + 2 && end[-1] == '0') --end;
    return end;
  }

  std::int64_t step;  // these two count in 1 / unit
  std::int64_t start;
  std::uint64_t unit;
};

template <class Real>
char* print_real(char* out, Real value, std::optional<int> decimals) {
  char* const limit = out + longest_cell;
  if (std::isnan(value)) return std::copy_n("nan", 3, out);
  const double magnitude = std::abs(value);
  if (magnitude >= 1e15 || (!decimals && magnitude < 1e-5 && magnitude != 0)) {
    return std::to_chars(out, limit, value, std::chars_format::scientific).ptr;
  }
  if (decimals) return std::to_chars(out, limit, value, std::chars_format::fixed, *decimals).ptr;
  char* end = std::to_chars(out, limit, value, std::chars_format::fixed).ptr;
  return value == std::trunc(value) ? std::copy_n(".0", 2, end) : end;
}

// A column's cells in one block.
class Cells {
 public:
  Cells(const OutputTable& table, const OutputColumn& column, RowBlock block, TextStyle style)
      : decimals_(style.decimals),
        steps_(style.decimals ? std::nullopt : DecimalSteps::of(column)),
        dtype_(column.written) {
    const bool is_real = dtype_ == ONEPATH_FLOAT32 || dtype_ == ONEPATH_FLOAT64;
    if (steps_ || (!is_real && dtype_ != ONEPATH_UINT64)) dtype_ = ONEPATH_INT64;
    values_ = is_real && !steps_ ? table.values(column, block) : table.raw(column, block, dtype_);
  }

  char* print(char* out, std::size_t row) const {
    if (steps_) return steps_->print(out, at<std::int64_t>(row));
    switch (dtype_) {
      case ONEPATH_FLOAT32: return print_real(out, at<float>(row), decimals_);
      case ONEPATH_FLOAT64: return print_real(out, at<double>(row), decimals_);
      case ONEPATH_INT64: return std::to_chars(out, out + longest_cell, at<std::int64_t>(row)).ptr;
      default: return std::to_chars(out, out + longest_cell, at<std::uint64_t>(row)).ptr;
    }
  }

 private:
  template <class T>
  T at(std::size_t row) const {
    return codec::load<T>(&values_[row * sizeof(T)]);
  }

  std::optional<int> decimals_;
  std::optional<DecimalSteps> steps_;
  onepath_dtype dtype_;  // of the values
  codec::Bytes values_;
};

}  // namespace

std::string print_names(const OutputTable& table, char delimiter) {
  std::string line;
  for (const OutputColumn& column : table.columns) {
    line += codec::csv::cell_for(column.name, delimiter) + delimiter;
  }
  line.back() = '\n';
  return line;
}

codec::Bytes print_rows(const OutputTable& table, RowBlock block, TextStyle style) {
  std::vector<Cells> columns;
  columns.reserve(table.columns.size());
  for (const OutputColumn& column : table.columns)
    columns.emplace_back(table, column, block, style);
  const auto text =
      std::make_unique_for_overwrite<char[]>((block.count * columns.size() + 1) * longest_cell);
  char* end = text.get();
  for (std::size_t row = 0; row < block.count; ++row) {
    for (const Cells& cells : columns) {
      end = cells.print(end, row);
      *end++ = &cells == &columns.back() ? '\n' : style.delimiter;
    }
  }
  const codec::ByteView bytes = codec::bytes_of({text.get(), end});
  return {bytes.begin(), bytes.end()};
}

}  // namespace onepath::points
