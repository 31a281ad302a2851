#include "csv/notation.hpp"

#include <cmath>

#include "text/lines.hpp"

namespace onepath::codec::csv {
namespace {

// Typographic signs become their ASCII kin.
std::string in_ascii(std::string_view cell) {
  constexpr std::pair<std::string_view, const char*> kin[] = {
      {"\u2212", "-"}, {"\u00a0", " "},   {"\u202f", " "}, {"\u2009", " "},
      {"\u2019", "'"}, {"\u221e", "inf"}, {"\xa0", " "}};
  std::string text(cell);
  if (std::ranges::all_of(cell, [](unsigned char letter) { return letter < 0x80; })) return text;
  for (const auto& [sign, plain] : kin) {
    for (std::size_t at = 0; (at = text.find(sign, at)) != std::string::npos;) {
      text.replace(at, sign.size(), plain);
    }
  }
  return std::string(trimmed(text));
}

// Groups have three digits. In India, those before the last have two.
std::optional<Numeral> parse_grouped(std::string text) {
  const std::size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t first = text.find_first_of(", '");
  if (first <= start || first > start + 3 || text[start] == '0') return std::nullopt;
  const char mark = text[first];
  const std::size_t end = std::min(text.find('.'), text.size());
  if (end < first) return std::nullopt;
  for (std::size_t at = first; at < end;) {
    const std::size_t next = std::min(text.find(mark, at + 1), end);
    const std::size_t digits = next - at - 1;
    if (digits != 3 && (digits != 2 || next == end || mark != ',')) return std::nullopt;
    at = next;
  }
  const auto whole_end = text.begin() + static_cast<std::ptrdiff_t>(end);
  text.erase(std::remove(text.begin(), whole_end, mark), whole_end);
  if (text.find_first_not_of("0123456789.", start) != std::string::npos) return std::nullopt;
  return parse_numeral(text);
}

// As NumPy, MATLAB and R print it: "(1+2j)", "1 + 2i", "2j", and "1+-2j".
std::optional<Numeral> parse_complex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = trimmed(text.substr(1, text.size() - 2));
  if (!text.ends_with('j') && !text.ends_with('i')) return std::nullopt;
  text.remove_suffix(1);
  std::size_t sign = text.find_first_of("+-", 1);
  while (sign != std::string_view::npos && (text[sign - 1] == 'e' || text[sign - 1] == 'E')) {
    sign = text.find_first_of("+-", sign + 1);
  }
  const bool has_both = sign != std::string_view::npos;
  const auto re = has_both ? parse_numeral(trimmed(text.substr(0, sign))) : Numeral();
  const auto im = parse_numeral(has_both ? trimmed(text.substr(sign + 1)) : text);
  if (!re || !im) return std::nullopt;
  return Numeral{Numeral::complex, re->re, has_both && text[sign] == '-' ? -im->re : im->re};
}

std::optional<Numeral> parse_word(std::string_view cell) {
  if (is_missing(cell)) return Numeral{Numeral::real, NAN};
  const std::string word = lower_case(cell);
  if (word == "true") return Numeral{Numeral::boolean, 1, 0, 1};
  if (word == "false") return Numeral{Numeral::boolean};
  return std::nullopt;
}

// The usual cell, such as "-12.345". Its digits and the power of ten are both exact in a double,
// so their quotient is rounded correctly.
std::optional<Numeral> parse_short_decimal(std::string_view cell, char decimal) {
  static constexpr double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  const double sign = cell.starts_with('-') ? -1 : 1;
  if (sign < 0) cell.remove_prefix(1);
  if (cell.empty() || cell.size() > 15 || !is_digit(cell.back())) return std::nullopt;
  std::uint64_t digits = 0;
  std::size_t decimals = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (is_digit(cell[at])) {
      digits = digits * 10 + static_cast<unsigned>(cell[at] - '0');
    } else if (cell[at] == decimal && decimals == 0) {
      decimals = cell.size() - 1 - at;
    } else {
      return std::nullopt;
    }
  }
  const double value = sign * static_cast<double>(digits);
  if (decimals == 0) return Numeral{Numeral::integer, value, 0, digits};
  return Numeral{Numeral::real, value / powers[decimals]};
}

}  // namespace

std::optional<Numeral> parse_cell(std::string_view cell, char decimal) {
  if (const auto number = parse_short_decimal(cell, decimal)) return number;
  if (decimal == '.') {
    if (const auto number = parse_numeral(cell)) return number;
  }
  std::string text = in_ascii(cell);
  if (decimal == ',') {
    if (text.ends_with(',')) return std::nullopt;  // that is a delimiter
    for (char& letter : text) {
      if (letter == '.' || letter == ',') letter = letter == '.' ? ',' : '.';
    }
  }
  if (const auto number = parse_numeral(text)) return number;
  if (const auto number = parse_complex(text)) return number;
  if (const auto number = parse_word(text)) return number;
  return parse_grouped(std::move(text));
}

bool is_missing(std::string_view cell) {
  constexpr std::string_view words[] = {"", "na", "n/a", "#n/a", "#nv", "<na>", "null", "none"};
  return cell.size() <= 4 && std::ranges::find(words, lower_case(cell)) != std::end(words);
}

bool is_number(std::string_view cell) {
  return !is_missing(cell) && (parse_cell(cell, '.') || parse_cell(cell, ','));
}

}  // namespace onepath::codec::csv
