// What the user has said about a CSV file. What is left empty is detected.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace onepath::codec::csv {

struct Options {
  std::optional<char> delimiter{};
  std::optional<char> decimal{};
  std::optional<bool> header{};
  std::size_t skip_rows = 0;
  std::size_t max_rows = SIZE_MAX;
  std::vector<std::string> columns{};
  std::vector<std::size_t> column_indices{};
};

}  // namespace onepath::codec::csv
