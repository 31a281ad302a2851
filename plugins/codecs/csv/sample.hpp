// The first lines of a CSV file, from which its delimiter and its header are judged.
#pragma once

#include "csv/options.hpp"
#include "text/lines.hpp"

namespace onepath::codec::csv {

struct SampledLine {
  enum class Cell { empty, missing, number, text };

  std::size_t count(Cell kind) const {
    return static_cast<std::size_t>(std::ranges::count(kinds, kind));
  }
  std::size_t extent() const;  // without the empty cells at its end

  TextPlace place;
  TextPlace place_of_next;
  bool is_comment = false;
  std::vector<std::string> cells{};
  std::vector<Cell> kinds{};
};

struct Sample {
  char delimiter;
  bool is_stated;  // the delimiter, by the user or by the file
  std::vector<SampledLine> lines;
};

// Starts after `skip_rows`, and after Excel's "sep=" line.
Sample take_sample(const TextFile& text, const Options& options);

}  // namespace onepath::codec::csv
