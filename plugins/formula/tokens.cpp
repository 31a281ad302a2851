#include "formula/tokens.hpp"

#include <fmt/core.h>
#include <onepath/sdk/status.hpp>

#include <algorithm>

namespace onepath::formula {
namespace {

// A symbol comes before those that it starts with.
constexpr std::string_view symbols[] = {"...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                                        "||",  "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",  "~",
                                        "!",   "<",  ">",  "(",  ")",  "[",  "]",  ",",  ":"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }  // in UTF-8

bool starts_word(char letter) {
  return letter == '_' || (letter & 0x80) != 0 ||
         ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  Token next() {
    while (is_blank(peek())) ++place_;
    start_ = place_;
    if (place_ == text_.size()) return token(Token::Kind::end);
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return number();
    if (starts_word(peek())) return word();
    if (peek() == '`') return quoted();
    if (peek() == '$') return parameter();
    for (const std::string_view symbol : symbols) {
      if (!text_.substr(place_).starts_with(symbol)) continue;
      place_ += symbol.size();
      return token(Token::Kind::symbol);
    }
    refuse_at(text_, place_,
              peek() == '=' ? "a formula assigns nothing; '==' compares"
                            : "this character has no meaning in a formula");
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return place_ + ahead < text_.size() ? text_[place_ + ahead] : '\0';
  }

  Token token(Token::Kind kind) const {
    return {kind, text_.substr(start_, place_ - start_), start_};
  }

  void skip_letters() {
    while (starts_word(peek()) || is_digit(peek())) ++place_;
  }

  // It takes all that clings to the digits, so that "2x" is one bad number.
  Token number() {
    const bool is_decimal = (peek(1) | 0x20) != 'x';
    const auto is_exponent_sign = [&] {
      return is_decimal && (peek() == '+' || peek() == '-') && (text_[place_ - 1] | 0x20) == 'e';
    };
    for (skip_letters(); peek() == '.' || is_exponent_sign(); skip_letters()) ++place_;
    return token(Token::Kind::number);
  }

  Token word() {
    for (skip_letters(); peek() == '.' && starts_word(peek(1)); skip_letters()) ++place_;
    return token(Token::Kind::word);
  }

  Token quoted() {
    const std::size_t end = text_.find('`', start_ + 1);
    if (end == std::string_view::npos) refuse_at(text_, start_, "this '`' is never closed");
    place_ = end + 1;
    return {Token::Kind::quoted, text_.substr(start_ + 1, end - start_ - 1), start_};
  }

  Token parameter() {
    ++place_;
    skip_letters();
    if (place_ == start_ + 1) refuse_at(text_, start_, "expected a parameter's name after '$'");
    return token(Token::Kind::parameter);
  }

  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t place_ = 0;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  Scanner scanner(text);
  std::vector<Token> tokens{scanner.next()};
  while (tokens.back().kind != Token::Kind::end) tokens.push_back(scanner.next());
  return tokens;
}

void refuse_at(std::string_view text, std::size_t place, std::string_view problem) {
  constexpr std::size_t context = 24;
  std::size_t first = place - std::min(place, context);
  std::size_t end = std::min(text.size(), place + context);
  while (first > 0 && continues_character(text[first])) --first;
  while (end < text.size() && continues_character(text[end])) ++end;
  const std::size_t column =
      1 + place - std::ranges::count_if(text.substr(0, place), continues_character);
  std::string message =
      fmt::format("column {} of \"{}{}<?>{}{}\": {}", column, first > 0 ? "..." : "",
                  text.substr(first, place - first), text.substr(place, end - place),
                  end < text.size() ? "..." : "", problem);
  std::ranges::replace_if(
      message, [](unsigned char letter) { return letter < ' '; }, ' ');
  throw Error(message);
}

}  // namespace onepath::formula
