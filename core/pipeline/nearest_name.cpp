#include "pipeline/nearest_name.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace onepath::core {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const bool differs = std::tolower(letter) != std::tolower(b[j - 1] & 0xff);
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + differs});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known) {
  if (known.empty()) return fmt::format("unknown {} '{}'; there is none", what, name);
  const auto nearest = std::min_element(known.begin(), known.end(), [name](auto& a, auto& b) {
    return edit_distance(name, a) < edit_distance(name, b);
  });
  return fmt::format("unknown {} '{}'; did you mean '{}'?", what, name, *nearest);
}

}  // namespace onepath::core
