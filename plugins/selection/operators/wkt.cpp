#include "operators/wkt.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <onepath/sdk/status.hpp>

namespace onepath::selection {
namespace {

class WktReader {
 public:
  explicit WktReader(std::string_view text) : text_(text) {}

  nlohmann::json geometry() {
    const bool is_multiple = take("MULTI");
    if (!take("POLYGON")) fail("POLYGON or MULTIPOLYGON");
    take("Z");
    take("M");
    nlohmann::json geometry{{"type", is_multiple ? "MultiPolygon" : "Polygon"},
                            {"coordinates", list(is_multiple ? 3 : 2)}};
    skip_space();
    if (!text_.empty()) fail("the end");
    return geometry;
  }

 private:
  nlohmann::json list(int depth) {
    auto items = nlohmann::json::array();
    if (take("EMPTY")) return items;
    if (!take("(")) fail("'('");
    do {
      items.push_back(depth == 1 ? position() : list(depth - 1));
    } while (take(","));
    if (!take(")")) fail("',' or ')'");
    return items;
  }

  nlohmann::json position() {
    auto numbers = nlohmann::json::array();
    while (numbers.size() < 4) {
      take("+");
      double number = 0;
      const auto [end, fault] = std::from_chars(text_.data(), text_.data() + text_.size(), number);
      if (fault != std::errc() || !std::isfinite(number)) break;
      text_.remove_prefix(end - text_.data());
      numbers.push_back(number);
    }
    if (numbers.size() < 2) fail("a number");
    return numbers;
  }

  void skip_space() {
    text_.remove_prefix(std::min(text_.find_first_not_of(" \t\r\n"), text_.size()));
  }

  bool take(std::string_view word) {
    skip_space();
    const auto upper = [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); };
    if (!std::ranges::equal(text_.substr(0, word.size()), word, {}, upper)) return false;
    text_.remove_prefix(word.size());
    return true;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    const std::string_view rest = text_.substr(0, text_.find('\n'));
    throw Error(fmt::format("'polygon' is not valid WKT: expected {} at {}", expected,
                            rest.empty() ? "its end" : fmt::format("'{:.20}'", rest)));
  }

  std::string_view text_;
};

}  // namespace

nlohmann::json geometry_of_wkt(std::string_view text) { return WktReader(text).geometry(); }

}  // namespace onepath::selection
