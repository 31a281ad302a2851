#include "csv/preamble.hpp"

#include <map>

#include "csv/records.hpp"
#include "files/fail.hpp"

namespace onepath::codec::csv {
namespace {

using Cell = SampledLine::Cell;
using Line = SampledLine;

// What the rows look like: those of the width that holds the most numbers.
struct Pattern {
  explicit Pattern(std::span<const Line> lines) {
    std::map<std::size_t, std::size_t> numbers_by_width;
    for (const Line& line : lines) {
      if (!line.is_comment) numbers_by_width[line.kinds.size()] += line.count(Cell::number);
    }
    std::size_t most = 0;
    for (const auto& [cells, numbers] : numbers_by_width) {
      if (numbers > most) std::tie(width, most) = std::pair(cells, numbers);
    }
    texts_over_numbers.resize(width);
    for (const Line& line : lines) {
      if (line.is_comment || line.kinds.size() != width || line.count(Cell::number) == 0) continue;
      extent = std::max(extent, line.extent());
      for (std::size_t column = 0; column < width; ++column) {
        texts_over_numbers[column] +=
            (line.kinds[column] == Cell::text) - (line.kinds[column] == Cell::number);
      }
    }
  }

  bool spans(const Line& line) const { return line.extent() >= extent && line.extent() <= width; }

  bool has_stray_text(const Line& line) const {
    for (std::size_t column = 0; column < std::min(width, line.kinds.size()); ++column) {
      if (line.kinds[column] == Cell::text && texts_over_numbers[column] <= 0) return true;
    }
    return false;
  }

  bool fits(const Line& line) const {
    return !line.is_comment && line.kinds.size() == width && line.count(Cell::number) > 0 &&
           !has_stray_text(line);
  }

  std::size_t width = 0;
  std::size_t extent = 0;
  std::vector<int> texts_over_numbers;
};

// Such as "12O", "-.5x" and "#DIV/0!".
bool is_faulty_number(std::string_view cell) {
  const std::size_t at = cell.find_first_not_of("+-.,");
  return (at < 3 && is_digit(cell[at])) || is_error_value(cell);
}

bool is_wording(const Line& line) {
  if (line.count(Cell::number) > 0) return false;
  for (std::size_t column = 0; column < line.cells.size(); ++column) {
    if (line.kinds[column] == Cell::text && !is_faulty_number(line.cells[column])) return true;
  }
  return false;
}

// ",0,1,2", which pandas writes for columns without names.
bool is_numbering(const Line& line) {
  for (std::size_t column = 1; column < line.cells.size(); ++column) {
    if (line.cells[column] != std::to_string(column - 1)) return false;
  }
  return line.cells.size() > 2 && line.cells[0].empty();
}

// "|---|:--:|", as Markdown has below a header.
bool is_rule(const Line& line) {
  return std::ranges::all_of(line.cells, [](const std::string& cell) {
    return cell.empty() || (cell.size() > 2 && cell.find_first_not_of("-=:") == std::string::npos);
  });
}

bool could_be_names(const Line& line, const Pattern& pattern) {
  return is_wording(line) && pattern.spans(line) && pattern.has_stray_text(line);
}

// Of the lines before the first sound row, the one with the names. A line of units may follow it.
// In a narrow table, or with spaces for delimiters, the upper of two is more likely a title.
const Line* find_names(std::span<const Line> lines, const Pattern& pattern, char delimiter,
                       const std::vector<std::string>& wanted) {
  for (const Line& line : lines) {
    const auto holds = [&](const std::string& name) {
      return std::ranges::find(line.cells, name, name_in) != line.cells.end();
    };
    const bool has_all = !wanted.empty() && std::ranges::all_of(wanted, holds);
    if (has_all && could_be_names(line, pattern)) return &line;
  }
  const Line* names = nullptr;
  for (std::size_t place = lines.size(); place-- > 0;) {
    const Line& line = lines[place];
    if (!line.is_comment && could_be_names(line, pattern)) {
      names = &line;
      if (pattern.extent <= 2 || delimiter == ' ') break;
    } else if (names != nullptr) {
      break;
    }
  }
  if (names != nullptr || lines.empty()) return names;
  return could_be_names(lines.back(), pattern) ? &lines.back() : nullptr;  // as numpy.savetxt has
}

// Words in the columns that hold words anyway make a row, even if its numbers are missing.
bool is_title(const Line& line, const Pattern& pattern, bool precedes_names) {
  if (line.is_comment) return true;
  const bool has_other_width = line.kinds.size() != pattern.width;
  if (line.count(Cell::number) == 0) {
    if (precedes_names) return true;
    if (is_wording(line)) return has_other_width || pattern.has_stray_text(line);
    return !pattern.spans(line) && line.count(Cell::text) > 0 && !is_error_value(line.cells[0]);
  }
  const bool has_label = line.kinds[0] == Cell::text && !is_faulty_number(line.cells[0]);
  if (pattern.spans(line)) return precedes_names && has_label;
  return precedes_names || (has_label && pattern.has_stray_text(line));
}

// Of the lines that are left out, the first that may have been meant for a row.
std::vector<std::string> doubts_about(std::span<const Line> left_out, const Line* names,
                                      const Pattern& pattern) {
  const Line* above = nullptr;
  for (const Line& line : left_out) {
    const std::size_t number = line.place.line;
    const bool follows_names = names != nullptr && &line > names;
    if (line.is_comment) {
      const bool is_like_row = line.kinds.size() == pattern.width && line.count(Cell::number) > 0;
      if (follows_names && is_like_row) return {doubt_about_comment(number)};
      continue;
    }
    if (line.count(Cell::number) > 0) {
      return {fmt::format("line {} holds a number, but was taken for a title", number)};
    }
    if (follows_names && !is_rule(line)) {
      return {fmt::format("line {} follows the header, but was taken for {}", number,
                          pattern.spans(line) ? "its units" : "a title")};
    }
    if (&line == names && pattern.extent > 1 && above != nullptr &&
        above->place_of_next.line == number && could_be_names(*above, pattern)) {
      return {
          fmt::format("line {} was taken for the header, and the one above for a title", number)};
    }
    if (&line == names && pattern.extent == 1 && above != nullptr &&
        above->place_of_next.line == number && above->count(Cell::text) > 0) {
      return {fmt::format("line {} was taken for the header, and not for a faulty row", number)};
    }
    above = &line;
  }
  return {};
}

// "x", then "1,5": the title of two columns of integers, or the name of one with decimal commas.
void refuse_if_one_column(std::span<const Line> lines, std::size_t first) {
  if (first == 0 || lines[first - 1].is_comment || lines[first - 1].cells.size() != 1) return;
  for (const Line& line : lines.subspan(first)) {
    if (line.is_comment) continue;
    if (line.cells.size() != 2 ||
        line.cells[0].find_first_not_of("-0123456789") != std::string::npos ||
        !std::ranges::all_of(line.cells[1], is_digit)) {
      return;
    }
  }
  fail("line {}: '{},{}' could be one number or two; give decimal=comma or delimiter=comma",
       lines[first].place.line, lines[first].cells[0], lines[first].cells[1]);
}

Preamble headed_by(const Line& header, TextPlace body) {
  Preamble preamble{body};
  for (const std::string& cell : std::span(header.cells).first(header.extent())) {
    preamble.names.push_back(name_in(cell));
  }
  return preamble;
}

}  // namespace

std::string doubt_about_comment(std::size_t line) {
  return fmt::format(
      "line {} is like a row, but was taken for a comment; quote a cell that starts with #", line);
}

Preamble find_preamble(const Sample& sample, const Options& options) {
  const std::span<const Line> lines = sample.lines;
  const bool needs_header = options.header.value_or(!options.columns.empty());
  const auto top = std::ranges::find(lines, false, &Line::is_comment);
  if (top == lines.end()) fail("the file holds no numbers");
  if (options.header == false) return {top->place};
  const Pattern pattern(lines);
  const auto sound =
      std::ranges::find_if(lines, [&](const Line& line) { return pattern.fits(line); });
  if (sound == lines.end()) {
    const bool is_header = needs_header || (is_wording(*top) && &*top != &lines.back());
    return is_header ? headed_by(*top, top->place_of_next) : Preamble{top->place};
  }

  const Line* names =
      find_names({lines.begin(), sound}, pattern, sample.delimiter, options.columns);
  const auto first = std::find_if_not(lines.begin(), sound, [&](const Line& line) {
    return is_title(line, pattern, names != nullptr && &line < names);
  });
  Preamble preamble{first->place};
  if (names != nullptr && names < &*first) {
    preamble = headed_by(*names, first->place);
  } else if (needs_header || is_numbering(*first)) {
    preamble = headed_by(*first, first->place_of_next);
  } else if (sample.delimiter == ',' && !sample.is_stated && !options.decimal) {
    refuse_if_one_column(lines, static_cast<std::size_t>(first - lines.begin()));
  }
  preamble.warnings = doubts_about({lines.begin(), first}, names, pattern);
  return preamble;
}

}  // namespace onepath::codec::csv
