#include "csv/table.hpp"

#include <numeric>

#include "csv/census.hpp"
#include "csv/notation.hpp"
#include "csv/preamble.hpp"
#include "csv/records.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec::csv {
namespace {

using Cells = std::vector<std::string_view>;

// Which columns hold anything. Empty ones at the edges are only stray delimiters.
struct Outline {
  explicit Outline(const std::vector<std::string>& names) : end(names.size()) {
    const auto named = std::ranges::find_if_not(names, &std::string::empty);
    if (named != names.end()) first = static_cast<std::size_t>(named - names.begin());
  }

  // Throws if one row lacks cells that another fills.
  void add_row(const Cells& cells, std::size_t line) {
    std::size_t extent = cells.size();
    while (extent > 1 && cells[extent - 1].empty()) --extent;
    std::size_t start = 0;
    while (start + 1 < extent && cells[start].empty()) ++start;
    first = std::min(first, start);
    if (extent > end) std::tie(end, widest_line) = std::pair(extent, line);
    if (cells.size() < fewest) std::tie(fewest, narrowest_line) = std::pair(cells.size(), line);
    if (fewest >= end) return;
    fail("line {} has {} cell{}, but {} has {}{}", narrowest_line, fewest, fewest == 1 ? "" : "s",
         widest_line == 0 ? "the header" : fmt::format("line {}", widest_line), end,
         fewest == 1 && end == 2 ? "; for one column with decimal commas, give decimal=comma" : "");
  }

  std::size_t first = SIZE_MAX;
  std::size_t end;
  std::size_t widest_line = 0;
  std::size_t fewest = SIZE_MAX;
  std::size_t narrowest_line = 0;
};

// Of a comment, such as "#12,3.5", or a spreadsheet's "########" or "#N/D" in a single column.
bool is_like_row(const Cells& cells, const Outline& outline) {
  if (cells.size() != outline.end && cells.size() != outline.fewest) return false;
  const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  return std::ranges::any_of(cells, is_number) ||
         (cells.size() == 1 && !cells[0].empty() && std::ranges::none_of(cells[0], is_small));
}

// Empty for all.
std::vector<std::size_t> chosen_columns(const Options& options,
                                        const std::vector<std::string>& names) {
  std::vector<std::size_t> places = options.column_indices;
  for (const std::string& name : options.columns) {
    const auto count = std::ranges::count(names, name);
    if (count > 1) fail("{} columns are named {}; use 'column_indices'", count, excerpt(name));
    if (count == 0) fail("no column is named {}; the names are {}", excerpt(name), listed(names));
    places.push_back(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
  }
  return places;
}

[[noreturn]] void refuse_text(const Cells& cells, CellPlace place, std::size_t row) {
  std::string advice;
  if (row == 0) {
    advice = "; 'header' or 'skip_rows' leaves a line out, and 'columns' a column";
  } else if (std::ranges::none_of(cells, is_number) ||
             (place.column == 0 && !is_digit(cells[0].front()))) {
    advice = fmt::format("; if the table ends before this line, give max_rows={}", row);
  }
  fail("{} is not a number{}", place.text(cells[place.column]), advice);
}

// Gives the number of wanted cells that are not empty.
std::size_t count_row(const Records& records, const Table& table, Census& census) {
  const Cells& cells = records.cells();
  const bool takes_all = table.columns.empty();
  std::size_t filled = 0;
  for (std::size_t i = 0; i < (takes_all ? cells.size() : table.columns.size()); ++i) {
    const CellPlace place{records.place().line, takes_all ? i : table.columns[i]};
    if (place.column >= cells.size()) {
      fail("line {} has {} cells, so none has the index {}", place.line, cells.size(),
           place.column);
    }
    const std::string_view cell = cells[place.column];
    if (cell.empty()) continue;
    if (!census.count(cell, place)) refuse_text(cells, place, table.stretches.rows);
    ++filled;
  }
  return filled;
}

}  // namespace

Table survey(const TextFile& text, const Options& options) {
  const Sample sample = take_sample(text, options);
  Preamble preamble = find_preamble(sample, options);
  Table table;
  table.delimiter = sample.delimiter;
  table.columns = chosen_columns(options, preamble.names);
  table.warnings = std::move(preamble.warnings);

  Census census(options.decimal);
  Outline outline(preamble.names);
  std::size_t filled = 0;
  std::size_t first_gap = 0;  // a line of delimiters alone
  bool has_inner_gap = false;
  std::size_t doubted = 0;  // a comment's line
  Records records(text, preamble.body, table.delimiter);
  while (table.stretches.rows < options.max_rows && records.next()) {
    if (records.is_comment()) {
      if (doubted == 0 && is_like_row(records.cells(), outline)) doubted = records.place().line;
      continue;
    }
    if (records.is_empty()) {
      if (first_gap == 0) first_gap = records.place().line;
      continue;
    }
    has_inner_gap = first_gap != 0;
    filled += count_row(records, table, census);
    outline.add_row(records.cells(), records.place().line);
    table.stretches.add_row(records.place());
  }

  if (doubted != 0) table.warnings.push_back(doubt_about_comment(doubted));
  // pandas writes a row of NaN like that.
  if (has_inner_gap) {
    table.warnings.push_back(
        fmt::format("rows of empty cells were left out, the first on line {}", first_gap));
  }
  if (table.columns.empty() && outline.first < outline.end) {
    table.columns.resize(outline.end - outline.first);
    std::iota(table.columns.begin(), table.columns.end(), outline.first);
  }
  for (const std::size_t column : table.columns) {
    if (preamble.names.empty()) break;
    table.names.push_back(column < preamble.names.size() ? preamble.names[column] : "");
  }
  Census::Reading reading = census.verdict(table.delimiter);
  const bool has_empty_cells = filled < table.stretches.rows * table.columns.size();
  if (has_empty_cells) reading.kind = std::max(reading.kind, Numeral::real);
  table.decimal = reading.decimal;
  table.type = reading.type();
  table.long_integer = reading.long_integer;
  return table;
}

void read_values(const TextFile& text, const Table& table, const Store& store,
                 const std::string& type_name, const ParallelFor& parallel_for) {
  parallel_for(table.stretches.all.size(), [&](std::size_t number) {
    const Stretches::Stretch& stretch = table.stretches.all[number];
    Records records(text, stretch.start, table.delimiter);
    std::size_t index = stretch.first_row * table.columns.size();
    for (std::size_t row = 0; row < stretch.rows;) {
      if (!records.next()) fail("truncated while it was being read");
      if (records.is_comment() || records.is_empty()) continue;
      for (const std::size_t column : table.columns) {
        if (column >= records.cells().size()) fail("the file changed while it was being read");
        const std::string_view cell = records.cells()[column];
        const std::optional<Numeral> value = parse_cell(cell, table.decimal);
        if (!value || !store(index++, *value)) {
          fail("{} is not a value of {}", CellPlace{records.place().line, column}.text(cell),
               type_name);
        }
      }
      ++row;
    }
  });
}

}  // namespace onepath::codec::csv
