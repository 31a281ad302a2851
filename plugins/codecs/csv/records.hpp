// Splits the lines of a CSV file into cells.
#pragma once

#include "text/lines.hpp"

namespace onepath::codec::csv {

// A delimiter of ' ' stands for any run of spaces and tabs.
class Records {
 public:
  Records(const TextFile& text, TextPlace start, char delimiter)
      : lines_(text, start), delimiter_(delimiter) {}

  // Moves on to the next line that is not blank. False at the end of the file.
  bool next();

  // Trimmed and without their quotes, in which a quote is still doubled. Those of a comment are
  // what follows its "#".
  const std::vector<std::string_view>& cells() const { return cells_; }
  bool is_comment() const { return is_comment_; }
  bool is_empty() const;  // it has only delimiters
  TextPlace place() const { return lines_.place(); }
  TextPlace place_of_next() const { return lines_.place_of_next(); }

 private:
  bool split(std::string_view rest);
  bool is_delimiter(char letter) const {
    return letter == delimiter_ || (delimiter_ == ' ' && letter == '\t');
  }
  std::string_view without_padding(std::string_view text) const;

  Lines lines_;
  char delimiter_;
  std::vector<std::string_view> cells_;
  bool is_comment_ = false;
};

// One sign, or its name, such as "tab". Throws for one that cannot separate numbers.
char delimiter_named(std::string_view text);

// Whether it starts with a spreadsheet's, such as "#DIV/0!".
bool is_error_value(std::string_view text);

// A cell's text as UTF-8, and the reverse. An apostrophe in front keeps a spreadsheet from taking a
// name for a formula. Reading removes that, and also single quotes around a name.
std::string name_in(std::string_view cell);
std::string cell_for(std::string name, char delimiter);

}  // namespace onepath::codec::csv
