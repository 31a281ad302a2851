// What the first lines of a text file say about the points in it.
#pragma once

#include "csv/sample.hpp"

namespace onepath::points {

struct TextLayout {
  static TextLayout of(const codec::TextFile& text, const codec::csv::Options& options);

  // Whether that column holds words or dates, or nothing at all and has no name.
  bool is_wording(std::size_t place) const;
  bool is_blank(std::size_t place) const;

  // Files that were joined repeat theirs.
  bool is_header(std::span<const std::string_view> cells) const {
    return std::ranges::equal(cells, header_cells);
  }

  char delimiter;
  codec::TextPlace body;
  std::vector<std::string> names{};         // empty without a header
  std::vector<std::string> header_cells{};  // as written, if they name x, y and z
  std::size_t width = 0;
  std::optional<std::uint64_t> stated_count{};  // by a line of its own, as in .pts
  std::vector<codec::csv::SampledLine> first_rows{};
  std::vector<std::string> warnings{};
};

// The number on a line that holds nothing else.
std::optional<std::uint64_t> count_in(std::string_view cell);

}  // namespace onepath::points
