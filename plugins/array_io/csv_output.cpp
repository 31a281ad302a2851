// Writes CSV. Several arrays of one height stand side by side.
#include "array_io/csv_marks.hpp"
#include "array_io/payload.hpp"
#include "array_io/printing.hpp"
#include "csv/records.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::array {
namespace {

struct Sheet {
  struct Column {
    const std::byte* top;
    std::int64_t stride;
    onepath_dtype dtype;
  };

  Sheet(const Call& call, const Payload& payload) {
    require_dense(payload, "CSV");
    for (const NamedView& array : payload.arrays) {
      add(array, payload.has_records || payload.arrays.size() > 1);
    }
    if (names.empty() && payload.columns.size() == columns.size()) names = payload.columns;
    if (const auto given = call.optional_param<std::vector<std::string>>("columns")) {
      if (given->size() != columns.size()) {
        codec::fail("'columns' has {} names, but the table has {} columns", given->size(),
                    columns.size());
      }
      names = *given;
    }
    const bool has_header = call.optional_param<bool>("header").value_or(!names.empty());
    if (!has_header) names.clear();
    while (has_header && names.size() < columns.size()) {
      names.push_back(fmt::format("column_{}", names.size()));
    }
  }

  void add(const NamedView& array, bool is_named) {
    const numeric::View matrix = as_matrix(array.view, "CSV");
    if (!columns.empty() && matrix.shape[0] != rows) {
      codec::fail(
          "{} has {} rows, and the arrays before it {}; write .npz, or choose one with 'key'",
          codec::excerpt(array.name), matrix.shape[0], rows);
    }
    rows = matrix.shape[0];
    for (std::int64_t column = 0; column < matrix.shape[1]; ++column) {
      const std::byte* top = matrix.base == nullptr ? nullptr : matrix.at(1, column).data();
      columns.push_back({top, matrix.strides[0], matrix.dtype});
      if (!is_named) continue;
      names.push_back(matrix.shape[1] == 1 ? array.name : fmt::format("{}_{}", array.name, column));
    }
  }

  std::int64_t rows = 0;
  std::vector<Column> columns;
  std::vector<std::string> names;  // empty for no header
};

char usual_delimiter(const std::string& extension, char decimal) {
  if (extension == "tsv") return '\t';
  if (extension == "txt") return ' ';
  return decimal == ',' ? ';' : ',';
}

// Rewrites the number that ends the text.
void use_decimal_comma(std::string& text, std::size_t start, bool needs_quotes) {
  std::ranges::replace(std::span(text).subspan(start), '.', ',');
  if (!needs_quotes || text.find(',', start) == std::string::npos) return;
  text.insert(start, 1, '"');
  text += '"';
}

}  // namespace

void check_csv(const Call& call, const Payload& payload) { const Sheet sheet(call, payload); }

void write_csv(const Run& run, const Payload& payload) {
  const Sheet sheet(run, payload);
  const std::size_t width = sheet.columns.size();
  const char decimal = decimal_of(run).value_or('.');
  const char delimiter = delimiter_of(run).value_or(usual_delimiter(run.extension(), decimal));
  std::string head;
  for (const std::string& name : sheet.names) {
    (head += codec::csv::cell_for(name, delimiter)) += delimiter;
  }
  if (!head.empty()) head.back() = '\n';
  const auto print = [&](std::string& out, std::size_t first, std::size_t end) {
    for (std::size_t cell = first; cell < end; ++cell) {
      const Sheet::Column& column = sheet.columns[cell % width];
      const std::size_t start = out.size();
      print_element(out, column.top + static_cast<std::int64_t>(cell / width) * column.stride,
                    column.dtype, ComplexStyle::python);
      // Nothing else would show that one column is not two.
      if (decimal == ',') use_decimal_comma(out, start, delimiter == ',' || width == 1);
      out += cell % width + 1 == width ? '\n' : delimiter;
    }
  };
  write_text(run, head, static_cast<std::size_t>(sheet.rows) * width, print);
}

}  // namespace onepath::array
