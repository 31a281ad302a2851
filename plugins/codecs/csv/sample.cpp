// Each delimiter is tried, and the one that makes the most of the cells numbers wins.
#include "csv/sample.hpp"

#include <map>

#include "csv/notation.hpp"
#include "csv/records.hpp"
#include "files/fail.hpp"

namespace onepath::codec::csv {
namespace {

using Cell = SampledLine::Cell;

constexpr std::size_t most_sampled_lines = 1000;
constexpr std::size_t most_sampled_bytes = 1 << 16;

Cell kind_of(std::string_view cell) {
  if (is_missing(cell)) return cell.empty() ? Cell::empty : Cell::missing;
  return is_number(cell) ? Cell::number : Cell::text;
}

std::vector<SampledLine> sample_with(const TextFile& text, TextPlace start, char delimiter) {
  std::vector<SampledLine> lines;
  Records records(text, start, delimiter);
  std::size_t count = 0;
  std::size_t bytes = 0;
  while (count < most_sampled_lines && (count < 8 || bytes < most_sampled_bytes) &&
         records.next()) {
    if (records.is_empty()) continue;
    // Of several comments, only the last can hold names.
    if (records.is_comment() && !lines.empty() && lines.back().is_comment) lines.pop_back();
    SampledLine& line = lines.emplace_back();
    line = {records.place(), records.place_of_next(), records.is_comment()};
    line.cells.assign(records.cells().begin(), records.cells().end());
    for (const std::string& cell : line.cells) line.kinds.push_back(kind_of(cell));
    if (line.is_comment) continue;
    ++count;
    bytes += line.place_of_next.offset - line.place.offset;
  }
  return lines;
}

// Only the lines of one share of numbers count, so that a title cannot tip the balance.
double score_of(const std::vector<SampledLine>& lines, bool as_one_column) {
  std::map<double, double> totals;
  double best = 0;
  for (const SampledLine& line : lines) {
    const std::size_t width = line.kinds.size();
    if (line.is_comment || line.count(Cell::number) == 0 || (width == 1) != as_one_column) continue;
    const double share =
        1 - static_cast<double>(line.count(Cell::text)) / static_cast<double>(width);
    best = std::max(best, totals[share] += share);
  }
  return best;
}

Sample detect_delimiter(const TextFile& text, TextPlace start, std::optional<char> decimal) {
  struct Trial {
    char delimiter;
    bool as_one_column = false;
  };
  // The earlier wins a tie. One column is read with a delimiter too, so that a line that has one
  // is an error.
  std::vector<Trial> trials{{'\t'}, {';'}, {'|'}, {','}, {' '}, {',', true}};
  if (decimal == ',') trials = {{'\t'}, {';'}, {'|'}, {' '}, {';', true}, {','}};
  Sample best{',', false, {}};
  double best_score = 0;
  for (const Trial trial : trials) {
    std::vector<SampledLine> lines;
    try {
      lines = sample_with(text, start, trial.delimiter);
    } catch (const Error&) {
      if (trial.as_one_column && best_score == 0) throw;
      continue;  // under a wrong delimiter, quotes need not pair
    }
    const double score = score_of(lines, trial.as_one_column);
    if (score > 0 && score == best_score && best.delimiter == ',' && trial.delimiter == ' ' &&
        score == static_cast<double>(lines.size())) {
      fail("line {}: both commas and spaces could separate the cells; give 'delimiter'",
           lines[0].place.line);
    }
    if (score <= best_score) continue;
    best = {trial.delimiter, false, std::move(lines)};
    best_score = score;
  }
  if (best_score == 0) best.lines = sample_with(text, start, best.delimiter);
  return best;
}

std::optional<char> delimiter_in_hint(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line[4];
}

}  // namespace

std::size_t SampledLine::extent() const {
  std::size_t end = kinds.size();
  while (end > 0 && kinds[end - 1] == Cell::empty) --end;
  return end;
}

Sample take_sample(const TextFile& text, const Options& options) {
  Lines lines(text);
  lines.next();
  const std::optional<char> hint = delimiter_in_hint(lines.text());
  for (std::size_t line = 1; line < options.skip_rows && lines.next();) ++line;
  const TextPlace start = hint || options.skip_rows > 0 ? lines.place_of_next() : TextPlace();
  const std::optional<char> stated = options.delimiter ? options.delimiter : hint;
  if (!stated) return detect_delimiter(text, start, options.decimal);
  return {*stated, true, sample_with(text, start, *stated)};
}

}  // namespace onepath::codec::csv
