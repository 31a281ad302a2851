#include "array_io/csv_marks.hpp"

#include <cctype>

#include "files/encoding.hpp"
#include "files/fail.hpp"

namespace onepath::array {

Param delimiter_param(const std::string& otherwise) {
  return {"delimiter", Type::string,
          "CSV: one character, or comma, semicolon, tab, space or pipe. " + otherwise};
}

Param decimal_param(const std::string& otherwise) {
  return {.name = "decimal",
          .type = Type::string,
          .doc = "CSV: the decimal mark. " + otherwise,
          .choices = {"point", "comma", ".", ","}};
}

std::optional<char> delimiter_of(const Call& call) {
  constexpr std::pair<std::string_view, char> named[] = {{"comma", ','}, {"semicolon", ';'},
                                                         {"tab", '\t'},  {"\\t", '\t'},
                                                         {"space", ' '}, {"pipe", '|'}};
  const auto text = call.optional_param<std::string>("delimiter");
  if (!text) return std::nullopt;
  for (const auto& [name, letter] : named) {
    if (*text == name) return letter;
  }
  if (text->size() != 1 || std::isalnum(text->front() & 0xff) != 0 ||
      text->find_first_of("+-.\"#\n\r") == 0) {
    codec::fail(
        "{} cannot separate numbers; 'delimiter' is one sign, or comma, semicolon, tab, "
        "space or pipe",
        codec::excerpt(*text));
  }
  return text->front();
}

std::optional<char> decimal_of(const Call& call) {
  const auto text = call.optional_param<std::string>("decimal");
  if (!text) return std::nullopt;
  return *text == "comma" || *text == "," ? ',' : '.';
}

}  // namespace onepath::array
