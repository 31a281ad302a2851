// Aligned columns for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace onepath::frontend {

class TextTable {
 public:
  // A '<' or a '>' for each column.
  explicit TextTable(std::string alignments) : alignments_(std::move(alignments)) {}

  void add(std::vector<std::string> row);  // it may be short, and may hold users' text
  std::string text() const;                // indented by two

 private:
  std::string alignments_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace onepath::frontend
