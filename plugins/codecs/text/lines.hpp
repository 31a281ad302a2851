// Reads a text file by lines, from any place and on any number of threads.
#pragma once

#include <algorithm>
#include <optional>

#include "files/file.hpp"

namespace onepath::codec {

// UTF-16 is recoded as UTF-8, in memory. Other text is read as it is needed.
class TextFile {
 public:
  explicit TextFile(const InputFile& file);  // throws for a file that is not text

  std::uint64_t size() const { return recoded_ ? recoded_->size() : file_.size() - mark_size_; }
  void read_into(std::uint64_t offset, std::span<char> out) const;

 private:
  const InputFile& file_;
  std::size_t mark_size_ = 0;
  std::optional<std::string> recoded_;
};

// The start of a line.
struct TextPlace {
  std::uint64_t offset = 0;
  std::size_t line = 1;
};

// Rows of a table, cut into stretches for threads.
struct Stretches {
  struct Stretch {
    TextPlace start;
    std::size_t first_row;
    std::size_t rows;
  };

  void add_row(TextPlace start);

  std::vector<Stretch> all;
  std::size_t rows = 0;
};

// A line ends with LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(const TextFile& text, TextPlace start = {});

  // These give false at the end of the file. `extend` joins the next line to this one.
  bool next();
  bool extend();

  std::string_view text() const { return {buffer_.data() + begin_, end_ - begin_}; }
  TextPlace place() const { return {buffer_offset_ + begin_, line_}; }
  TextPlace place_of_next() const { return {buffer_offset_ + next_, next_line_}; }

 private:
  bool fetch();

  const TextFile& file_;
  std::string buffer_;
  std::uint64_t buffer_offset_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t next_ = 0;
  std::size_t line_;
  std::size_t next_line_;
  std::size_t longest_;
};

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Empty at the end of the line.
inline std::string_view take_word(std::string_view& rest) {
  const auto* start = std::ranges::find_if_not(rest, is_blank);
  const auto* end = std::find_if(start, rest.end(), is_blank);
  rest = {end, rest.end()};
  return {start, end};
}

std::string lower_case(std::string_view text);

}  // namespace onepath::codec
