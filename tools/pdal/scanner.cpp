#include "scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace onepath::pdal {

std::string_view Scanner::rest() {
  position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
  return std::string_view(text_).substr(position_);
}

bool Scanner::accept(std::string_view symbol) {
  if (!rest().starts_with(symbol)) return false;
  position_ += symbol.size();
  return true;
}

bool Scanner::accept_word(std::string_view word) {
  const std::size_t start = position_;
  if (lower_case(accept_name().value_or("")) == word) return true;
  position_ = start;
  return false;
}

std::optional<double> Scanner::accept_number() {
  const std::string_view text = rest();
  const char* digits = text.data() + (text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, fault] = std::from_chars(digits, text.data() + text.size(), value);
  if (fault != std::errc() || !std::isfinite(value)) return std::nullopt;
  position_ += static_cast<std::size_t>(end - text.data());
  return value;
}

std::optional<std::string> Scanner::accept_name() {
  const std::string_view text = rest();
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return std::nullopt;
  const auto belongs = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string name(text.begin(), std::find_if_not(text.begin(), text.end(), belongs));
  position_ += name.size();
  return name;
}

bool Scanner::is_at_end() { return rest().empty(); }

void Scanner::expect(std::string_view symbol) {
  if (!accept(symbol)) refuse(fmt::format("expected '{}'", symbol));
}

double Scanner::number() {
  if (const auto value = accept_number()) return *value;
  refuse("expected a number");
}

std::string Scanner::name() {
  if (const auto found = accept_name()) return *found;
  refuse("expected a name");
}

void Scanner::expect_end() {
  if (!is_at_end()) refuse("expected the end");
}

void Scanner::refuse(std::string_view cause) const {
  constexpr std::size_t reach = 40;
  const std::size_t start = position_ - std::min(position_, reach);
  throw Unconvertible(fmt::format(R"(cannot read "{}<?>{}": {})",
                                  text_.substr(start, position_ - start),
                                  text_.substr(position_, reach), cause));
}

}  // namespace onepath::pdal
