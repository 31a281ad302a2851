#include "npy/literals.hpp"

#include <charconv>

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::codec::npy {

void fail_as_damaged() { fail("damaged .npy: the header is not as NumPy writes it"); }

bool Literals::accept(std::string_view token) {
  skip_spaces();
  if (!rest_.starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

void Literals::expect(std::string_view token) {
  if (!accept(token)) fail_as_damaged();
}

std::string Literals::string() {
  accept("u");  // as Python 2 wrote it
  const char quote = accept("\"") ? '"' : '\'';
  if (quote == '\'') expect("'");
  std::string content;
  while (!rest_.empty()) {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    if (letter == quote) return content;
    content += letter == '\\' ? escaped_letter() : std::string(1, letter);
  }
  fail_as_damaged();
}

std::string Literals::escaped_letter() {
  if (rest_.empty()) fail_as_damaged();
  const char sign = rest_.front();
  rest_.remove_prefix(1);
  if (const std::size_t at = std::string_view("nrt").find(sign); at != std::string_view::npos) {
    return {"\n\r\t"[at]};
  }
  const std::size_t width = std::string_view("xuU").find(sign);
  if (width == std::string_view::npos) return {sign};
  const std::string_view digits = rest_.substr(0, std::size_t{2} << width);
  rest_.remove_prefix(digits.size());
  std::uint32_t code = 0;
  if (std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end()) {
    fail_as_damaged();
  }
  return to_utf8(as_text(std::as_bytes(std::span(&code, 1))), "UTF-32LE");
}

std::size_t Literals::number() {
  skip_spaces();
  std::size_t value = 0;
  const auto [end, status] = std::from_chars(rest_.begin(), rest_.end(), value);
  if (status == std::errc::result_out_of_range) fail("the .npy shape overflows 64 bits");
  if (status != std::errc()) fail_as_damaged();
  rest_ = {end, rest_.end()};
  accept("L");  // as Python 2 wrote it
  return value;
}

std::vector<std::size_t> Literals::tuple() {
  std::vector<std::size_t> numbers;
  expect("(");
  while (!accept(")")) {
    numbers.push_back(number());
    accept(",");
  }
  return numbers;
}

void Literals::skip_spaces() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
}

std::string string_literal(std::string_view text) {
  std::string literal = "'";
  for (const char letter : text) {
    const bool is_plain = letter != '\'' && letter != '\\' && (letter & 0xff) >= ' ';
    literal += is_plain ? std::string(1, letter) : fmt::format("\\x{:02x}", int{letter});
  }
  return literal + "'";
}

std::string tuple_literal(std::span<const std::size_t> numbers) {
  std::string items;
  for (const std::size_t number : numbers) {
    items += fmt::format("{}{}", items.empty() ? "" : ", ", number);
  }
  return fmt::format("({}{})", items, numbers.size() == 1 ? "," : "");
}

}  // namespace onepath::codec::npy
