#include "csv/records.hpp"

#include <cctype>

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec::csv {
namespace {

// An error value must not make its row vanish.
bool starts_comment(std::string_view line) {
  return line.starts_with('#') && !is_error_value(line);
}

// The text starts with the opening one.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != std::string_view::npos && text.substr(at).starts_with("\"\"")) {
    at = text.find('"', at + 2);
  }
  return at;
}

}  // namespace

bool Records::next() {
  while (lines_.next()) {
    const std::string_view line = trimmed(lines_.text());
    if (line.empty() || line == "\x1a") continue;  // with which DOS ends a file
    is_comment_ = starts_comment(line);
    if (is_comment_) {
      split(line.substr(1));
      return true;
    }
    for (std::size_t joined = 0; !split(lines_.text()); ++joined) {
      const bool is_long = joined + 1 >= limits::cell_lines.value();
      if (lines_.extend() && !is_long) continue;
      fail("line {}, column {}: the quote is never closed{}", place().line, cells_.size() + 1,
           is_long ? ", or there are " + limits::cell_lines.refusal() : "");
    }
    return true;
  }
  return false;
}

// A lone "" is how pandas writes a missing value in a table of one column.
bool Records::is_empty() const {
  return cells_.size() > 1 && std::ranges::all_of(cells_, &std::string_view::empty);
}

std::string_view Records::without_padding(std::string_view text) const {
  while (!text.empty() && is_blank(text[0]) && (text[0] != '\t' || delimiter_ != '\t')) {
    text.remove_prefix(1);
  }
  return text;
}

// False if it ends inside quotes.
bool Records::split(std::string_view rest) {
  cells_.clear();
  while (true) {
    rest = without_padding(rest);
    if (delimiter_ == ' ' && (rest.empty() || rest.starts_with("# "))) return true;
    const std::size_t close = rest.starts_with('"') ? closing_quote(rest) : 0;
    if (close == std::string_view::npos) return false;
    const auto* end = std::find_if(rest.begin() + close, rest.end(),
                                   [this](char letter) { return is_delimiter(letter); });
    const std::string_view cell = trimmed({rest.begin(), end});
    const bool is_quoted = close > 0 && close + 1 == cell.size();
    cells_.push_back(is_quoted ? trimmed(cell.substr(1, close - 1)) : cell);
    if (end == rest.end()) return true;
    rest = {end + 1, rest.end()};
  }
}

char delimiter_named(std::string_view text) {
  constexpr std::pair<std::string_view, char> named[] = {{"comma", ','}, {"semicolon", ';'},
                                                         {"tab", '\t'},  {"\\t", '\t'},
                                                         {"space", ' '}, {"pipe", '|'}};
  for (const auto& [name, letter] : named) {
    if (text == name) return letter;
  }
  if (text.size() != 1 || std::isalnum(text.front() & 0xff) != 0 ||
      text.find_first_of("+-.\"#\n\r") == 0) {
    fail(
        "{} cannot separate numbers; 'delimiter' is one sign, or comma, semicolon, tab, "
        "space or pipe",
        excerpt(text));
  }
  return text.front();
}

bool is_error_value(std::string_view text) {
  if (!text.starts_with('#')) return false;
  const std::size_t end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  const std::string_view word = text.substr(0, end);
  if (word == "#N/A" || word == "#NV") return true;
  return end > 1 && end < text.size() && (text[end] == '!' || text[end] == '?');
}

namespace {

bool needs_guard(std::string_view name) {
  const std::size_t first = name.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && name.find_first_of("=+-@'") == first;
}

std::string_view without_guard(std::string_view cell) {
  if (!cell.starts_with('\'')) return cell;
  if (needs_guard(cell.substr(1))) return cell.substr(1);
  return cell.size() > 1 && cell.ends_with('\'') ? cell.substr(1, cell.size() - 2) : cell;
}

}  // namespace

std::string name_in(std::string_view cell) {
  std::string name = as_utf8(without_guard(cell));
  for (std::size_t at = 0; (at = name.find("\"\"", at)) != std::string::npos; ++at) {
    name.erase(at, 1);
  }
  return name;
}

std::string cell_for(std::string name, char delimiter) {
  if (needs_guard(name)) name.insert(0, 1, '\'');
  const bool is_plain = !name.empty() && name.find(delimiter) == std::string_view::npos &&
                        name.find_first_of("\"\n\r\t#") == std::string_view::npos;
  if (is_plain) return name;
  std::string cell(1, '"');
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return cell += '"';
}

}  // namespace onepath::codec::csv
