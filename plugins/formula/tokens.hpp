// Cuts a formula into tokens, and points to places in it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace onepath::formula {

struct Token {
  enum class Kind { number, word, quoted, parameter, symbol, end };

  Kind kind;
  std::string_view text;  // without backticks; a word may have dots, and a parameter has its '$'
  std::size_t place;      // in bytes
};

std::vector<Token> tokens_of(std::string_view text);  // the last is the end

// Throws one line, with the column and the text around it.
[[noreturn]] void refuse_at(std::string_view text, std::size_t place, std::string_view problem);

}  // namespace onepath::formula
