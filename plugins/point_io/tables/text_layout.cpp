#include "point_io/tables/text_layout.hpp"

#include <map>

#include "csv/preamble.hpp"
#include "csv/records.hpp"
#include "files/fail.hpp"
#include "point_io/tables/column_names.hpp"
#include "text/numeral.hpp"

namespace onepath::points {
namespace {

namespace csv = codec::csv;
using csv::SampledLine;
using Cell = SampledLine::Cell;

// CloudCompare's header is "//X,Y,Z".
void mark_slashed_comment(SampledLine& line) {
  if (line.cells.empty() || !line.cells[0].starts_with("//")) return;
  line.is_comment = true;
  line.cells[0] = std::string(codec::trimmed(std::string_view(line.cells[0]).substr(2)));
  if (!line.cells[0].empty()) return;
  line.cells.erase(line.cells.begin());
  line.kinds.erase(line.kinds.begin());
}

std::vector<std::string> names_on(const SampledLine& line) {
  std::vector<std::string> names;
  for (const std::string& cell : std::span(line.cells).first(line.extent())) {
    names.push_back(csv::name_in(cell));
  }
  return names;
}

bool is_like_point(const SampledLine& line) {
  return !line.is_comment && line.count(Cell::number) > 1;
}

// The last line above the points that names x, y and z.
SampledLine* find_header(std::vector<SampledLine>& lines) {
  SampledLine* header = nullptr;
  for (SampledLine& line : lines) {
    if (names_coordinates(names_on(line))) {
      header = &line;
    } else if (!line.is_comment && line.count(Cell::number) > 2) {
      break;
    }
  }
  return header;
}

// Delimiters are told by the numbers between them. Without any, the header must tell.
csv::Sample sample_of(const codec::TextFile& text, csv::Options options) {
  const auto take = [&] {
    csv::Sample sample = csv::take_sample(text, options);
    std::ranges::for_each(sample.lines, mark_slashed_comment);
    return sample;
  };
  csv::Sample detected = take();
  if (detected.is_stated || std::ranges::any_of(detected.lines, is_like_point)) return detected;
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    options.delimiter = delimiter;
    if (csv::Sample sample = take(); find_header(sample.lines) != nullptr) return sample;
  }
  return detected;
}

// Takes them out of `lines`. A .pts file has one before each scan.
std::optional<std::uint64_t> take_counts(std::vector<SampledLine>& lines, std::uint64_t& body) {
  const auto count_on = [](const SampledLine& line) {
    return !line.is_comment && line.extent() == 1 ? count_in(line.cells[0]) : std::nullopt;
  };
  const auto first_point = std::ranges::find_if(lines, is_like_point);
  const auto found = std::find_if(lines.begin(), first_point, count_on);
  if (found == first_point) return std::nullopt;
  const std::optional<std::uint64_t> count = count_on(*found);
  if (first_point == lines.end() && count != 0) return std::nullopt;
  body = found->place_of_next.offset;
  std::erase_if(lines, count_on);
  return count;
}

// The most that the rows of the commonest length fill.
std::size_t usual_width(const std::vector<SampledLine>& rows) {
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> count_and_extent;
  std::pair<std::size_t, std::size_t> best;
  for (const SampledLine& row : rows) {
    auto& [count, extent] = count_and_extent[row.cells.size()];
    extent = std::max(extent, row.extent());
    best = std::max(best, {++count, extent});
  }
  return best.second;
}

std::size_t count_cells(const std::vector<SampledLine>& rows, std::size_t place, Cell kind) {
  return static_cast<std::size_t>(std::ranges::count_if(rows, [&](const SampledLine& row) {
    return place < row.kinds.size() && row.kinds[place] == kind;
  }));
}

}  // namespace

std::optional<std::uint64_t> count_in(std::string_view cell) {
  if (cell.empty() || !std::ranges::all_of(cell, codec::is_digit)) return std::nullopt;
  return codec::parse_numeral(cell)->magnitude;
}

TextLayout TextLayout::of(const codec::TextFile& text, const csv::Options& options) {
  csv::Sample sample = sample_of(text, options);
  TextLayout layout{sample.delimiter, {text.size()}};
  std::uint64_t after_count = 0;
  layout.stated_count = take_counts(sample.lines, after_count);
  std::vector<SampledLine>& lines = sample.lines;
  SampledLine* header = options.header == false ? nullptr : find_header(lines);
  if (header != nullptr) std::ranges::replace(header->kinds, Cell::number, Cell::text);
  const auto is_row = [&](const SampledLine& line) { return !line.is_comment && &line != header; };
  const bool may_be_empty = header != nullptr || layout.stated_count == 0;
  if (std::ranges::any_of(lines, is_row) || !may_be_empty) {
    csv::Preamble preamble = csv::find_preamble(sample, options);
    layout.body = preamble.body;
    layout.names = std::move(preamble.names);
    layout.warnings = std::move(preamble.warnings);
  }
  if (header != nullptr) {
    layout.names = names_on(*header);
    layout.header_cells = header->cells;
    if (layout.body.offset <= header->place.offset) layout.body = header->place_of_next;
  }
  if (layout.body.offset < after_count) layout.stated_count = 0;  // the rows will meet that line
  std::ranges::copy_if(lines, std::back_inserter(layout.first_rows), [&](const SampledLine& line) {
    return is_row(line) && line.place.offset >= layout.body.offset;
  });
  layout.width = std::max(usual_width(layout.first_rows), layout.names.size());
  if (layout.first_rows.empty() && layout.width == 0) layout.width = 3;
  return layout;
}

bool TextLayout::is_wording(std::size_t place) const {
  return count_cells(first_rows, place, Cell::text) > count_cells(first_rows, place, Cell::number);
}

bool TextLayout::is_blank(std::size_t place) const {
  const bool is_named = place < names.size() && !names[place].empty();
  return !is_named && !first_rows.empty() &&
         count_cells(first_rows, place, Cell::empty) == first_rows.size();
}

}  // namespace onepath::points
