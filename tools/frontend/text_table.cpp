#include "frontend/text_table.hpp"

#include <algorithm>

#include "frontend/messages.hpp"

namespace onepath::frontend {
namespace {

std::size_t characters_in(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

void TextTable::add(std::vector<std::string> row) {
  for (std::string& cell : row) cell = printable(cell);
  row.resize(alignments_.size());
  rows_.push_back(std::move(row));
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths(alignments_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], characters_in(row[i]));
  }
  std::string all;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters_in(row[i]), ' ');
      line.append("  ").append(alignments_[i] == '<' ? row[i] + padding : padding + row[i]);
    }
    all.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return all;
}

}  // namespace onepath::frontend
