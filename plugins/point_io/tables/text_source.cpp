// Points as lines of text. The plan samples the first lines and cuts the rest into stretches, which
// threads then parse in one pass.
#include "csv/census.hpp"
#include "csv/notation.hpp"
#include "csv/preamble.hpp"
#include "csv/records.hpp"
#include "files/encoding.hpp"
#include "files/fail.hpp"
#include "point_io/tables/column_names.hpp"
#include "point_io/tables/text_layout.hpp"
#include "point_io/tables/text_numbers.hpp"

namespace onepath::points {
namespace {

using codec::csv::CellPlace;

codec::csv::Options csv_options(const Call& call) {
  codec::csv::Options options{
      .header = call.optional_param<bool>("header"),
      .skip_rows = call.optional_param<std::size_t>("skip_rows").value_or(0)};
  if (const auto delimiter = call.optional_param<std::string>("delimiter")) {
    options.delimiter = codec::csv::delimiter_named(*delimiter);
  }
  if (const auto decimal = call.optional_param<std::string>("decimal")) {
    options.decimal = *decimal == "comma" || *decimal == "," ? ',' : '.';
  }
  return options;
}

// Its rows are an upper bound. No stretch starts inside quotes.
codec::Stretches cut_lines(const codec::TextFile& text, codec::TextPlace body) {
  codec::Stretches stretches;
  bool is_in_quotes = false;
  for (codec::Lines lines(text, body); lines.next();) {
    const std::string_view line = codec::trimmed(lines.text());
    if (line.empty()) continue;
    stretches.add_row(is_in_quotes ? stretches.all.back().start : lines.place());
    if (line.find('"') != std::string_view::npos) is_in_quotes ^= std::ranges::count(line, '"') % 2;
  }
  return stretches;
}

struct ParsedStretch {
  std::vector<TextNumbers> columns;
  std::size_t rows = 0;
  std::uint64_t stated_count = 0;
  std::size_t doubted_line = 0;  // a comment that is like a row
  std::exception_ptr failure;
};

class TextSource : public TableSource {
 public:
  TextSource(const Call& call, const codec::TextFile& text, const codec::csv::Options& options)
      : layout_(TextLayout::of(text, options)), stretches_(cut_lines(text, layout_.body)) {
    format = "text";
    is_text = true;
    rows = stretches_.rows;
    warnings = std::move(layout_.warnings);
    choose_columns(call);
    survey_first_rows(options.decimal);
    layout_.first_rows = {};
  }

  Loaded load(const codec::InputFile& file, const ColumnMemory& memory_for,
              const codec::ParallelFor& parallel_for) const override {
    const codec::TextFile text(file);
    std::vector<ParsedStretch> parsed(stretches_.all.size());
    parallel_for(parsed.size(), [&](std::size_t number) {
      try {
        parse(text, number, parsed[number]);
      } catch (const codec::Error&) {
        parsed[number].failure = std::current_exception();  // so that the file's first is reported
      }
    });
    Loaded loaded{0};
    std::vector<std::size_t> first_rows;
    std::vector<NumberRange> ranges(columns.size());
    for (const ParsedStretch& stretch : parsed) {
      if (stretch.failure) std::rethrow_exception(stretch.failure);
      first_rows.push_back(std::exchange(loaded.rows, loaded.rows + stretch.rows));
      for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i].add(stretch.columns[i].range());
    }
    if (loaded.rows > rows) codec::fail("the file changed while it was being read");
    loaded.warnings = doubts(parsed, ranges, loaded.rows);

    std::vector<SourceColumn> typed = columns;
    choose_types(typed, ranges);
    std::vector<std::byte*> targets(typed.size());
    std::ranges::transform(typed, targets.begin(), memory_for);
    parallel_for(parsed.size(), [&](std::size_t number) {
      for (std::size_t i = 0; i < typed.size(); ++i) {
        if (targets[i] == nullptr) continue;
        const onepath_dtype dtype = typed[i].dtype;
        parsed[number].columns[i].move_to(dtype, targets[i] + first_rows[number] * size_of(dtype));
      }
    });
    return loaded;
  }

 private:
  void choose_columns(const Call& call) {
    const std::vector<std::string>& names = layout_.names;
    for (std::size_t place = 0; place < layout_.width; ++place) {
      if (layout_.is_blank(place)) continue;
      columns.push_back({place < names.size() ? names[place] : "", ONEPATH_FLOAT64, place});
    }
    const bool is_told = name_as_told(call, layout_.width, columns);
    if (is_told) {
      const std::size_t told = call.param<std::vector<std::string>>("columns").size();
      layout_.width = std::max(layout_.width, told);
    } else if (!names.empty() && names.size() < layout_.width) {
      codec::fail("the header has {} names, but the rows have {} cells{}", names.size(),
                  layout_.width, columns_remedy);
    }
    leave_out_wording();
    if (!is_told && names.empty()) name_unnamed(call.extension());
    settle_names(*this, columns_remedy);
  }

  // A coordinate stays, so that its first bad cell is reported.
  void leave_out_wording() {
    std::erase_if(columns, [&](const SourceColumn& column) {
      if (axis_named(codec::lower_case(column.name)) || !layout_.is_wording(column.place))
        return false;
      left_out.push_back("the text of column " + (column.name.empty()
                                                      ? std::to_string(column.place + 1)
                                                      : codec::excerpt(column.name)));
      return true;
    });
  }

  // Only .pts says what follows x, y and z: an intensity, colours, or both.
  void name_unnamed(const std::string& extension) {
    name_by_place(columns);
    const std::size_t count = columns.size();
    if (extension != "pts") return;
    if (count == 4 || count == 7) columns[3].name = "intensity";
    if (count != 6 && count != 7) return;
    columns[count - 3].name = "red";
    columns[count - 2].name = "green";
    columns[count - 1].name = "blue";
  }

  // Finds the decimal mark, and the types to plan with.
  void survey_first_rows(std::optional<char> decimal) {
    const auto each_cell = [&](const auto& visit) {
      for (const codec::csv::SampledLine& row : layout_.first_rows) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
          const std::size_t place = columns[i].place;
          if (place < row.cells.size())
            visit(i, row.cells[place], CellPlace{row.place.line, place});
        }
      }
    };
    codec::csv::Census census(decimal);
    each_cell([&](std::size_t, std::string_view cell, CellPlace at) { census.count(cell, at); });
    decimal_ = census.verdict(layout_.delimiter).decimal;
    if (!census.is_settled()) {
      decimal_ = layout_.delimiter == ';' ? ',' : '.';
      other_mark_ = decimal_ == '.' ? ',' : '.';
    }
    std::vector<TextNumbers> numbers(columns.size());
    each_cell([&](std::size_t i, std::string_view cell, CellPlace) {
      if (const auto value = codec::csv::parse_cell(cell, decimal_)) numbers[i].add(*value);
    });
    std::vector<NumberRange> ranges(columns.size());
    std::ranges::transform(numbers, ranges.begin(), &TextNumbers::range);
    choose_types(columns, ranges);
  }

  void parse(const codec::TextFile& text, std::size_t number, ParsedStretch& parsed) const {
    const std::vector<codec::Stretches::Stretch>& all = stretches_.all;
    const std::uint64_t end = number + 1 < all.size() ? all[number + 1].start.offset : UINT64_MAX;
    parsed.columns.resize(columns.size());
    for (TextNumbers& column : parsed.columns) column.reserve(all[number].rows);
    codec::csv::Records records(text, all[number].start, layout_.delimiter);
    while (records.next() && records.place().offset < end) {
      const std::vector<std::string_view>& cells = records.cells();
      if (records.is_comment()) {
        const bool is_like_row =
            cells.size() == layout_.width && std::ranges::any_of(cells, codec::csv::is_number);
        if (is_like_row && parsed.doubted_line == 0) parsed.doubted_line = records.place().line;
      } else if (layout_.stated_count && cells.size() == 1 && count_in(cells[0])) {
        parsed.stated_count += *count_in(cells[0]);
      } else if (!records.is_empty() && !cells[0].starts_with("//") && !layout_.is_header(cells)) {
        parse_row(cells, records.place().line, parsed);
      }
    }
  }

  void parse_row(std::span<const std::string_view> cells, std::size_t line,
                 ParsedStretch& parsed) const {
    while (cells.size() > layout_.width && cells.back().empty())
      cells = cells.first(cells.size() - 1);
    if (cells.size() > layout_.width) refuse_length(cells, line);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t place = columns[i].place;
      if (place >= cells.size()) refuse_length(cells, line);
      const std::string_view cell = cells[place];
      const std::optional<codec::Numeral> value = codec::csv::parse_cell(cell, decimal_);
      if (!value || value->kind == codec::Numeral::complex ||
          (other_mark_ != 0 && cell.find(other_mark_) != std::string_view::npos)) {
        refuse_cell(cell, {line, place});
      }
      parsed.columns[i].add(*value);
    }
    ++parsed.rows;
  }

  [[noreturn]] void refuse_length(std::span<const std::string_view> cells, std::size_t line) const {
    codec::fail("line {} has {} cell{}, but the table has {} columns; {}", line, cells.size(),
                cells.size() == 1 ? "" : "s", layout_.width,
                cells.size() > layout_.width
                    ? R"(mend it, or end "columns" with "-" for each cell to ignore)"
                    : "mend it, or put # before it");
  }

  [[noreturn]] void refuse_cell(std::string_view cell, CellPlace place) const {
    const bool has_other_mark = cell.find(decimal_ == '.' ? ',' : '.') != std::string_view::npos;
    if (has_other_mark && codec::csv::is_number(cell)) {
      codec::fail("{} lacks the decimal {} that was assumed; give decimal=point or decimal=comma",
                  place.text(cell), decimal_ == '.' ? "point" : "comma");
    }
    codec::fail(R"({} is not a number; mend it, or leave its column out with "-" in "columns")",
                place.text(cell));
  }

  std::vector<std::string> doubts(const std::vector<ParsedStretch>& parsed,
                                  const std::vector<NumberRange>& ranges, std::size_t found) const {
    std::vector<std::string> all;
    std::uint64_t stated = layout_.stated_count.value_or(0);
    for (const ParsedStretch& stretch : parsed) {
      stated += stretch.stated_count;
      if (stretch.doubted_line == 0 || !all.empty()) continue;
      all.push_back(codec::csv::doubt_about_comment(stretch.doubted_line));
    }
    if (layout_.stated_count && stated != found) {
      all.push_back(fmt::format("the file says that it has {} points, but has {}", stated, found));
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!loses_digits(ranges[i])) continue;
      all.push_back(fmt::format("long integers in {} were rounded to float64",
                                codec::excerpt(columns[i].name)));
    }
    return all;
  }

  TextLayout layout_;
  codec::Stretches stretches_;
  char decimal_ = '.';
  char other_mark_ = 0;  // while the first rows allow both, this one is refused, and groups nothing
};

}  // namespace

std::unique_ptr<TableSource> open_text(const Call& call, const codec::InputFile& file) {
  return std::make_unique<TextSource>(call, codec::TextFile(file), csv_options(call));
}

}  // namespace onepath::points
