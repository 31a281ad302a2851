// A lenient WKT parser, and the walk from its root to the horizontal CRS.
#include "las/wkt.hpp"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string>
#include <vector>

namespace onepath::las {
namespace {

constexpr int max_depth = 32;  // real definitions nest about eight deep

// KEYWORD[children...], or a leaf: a bare word, a number or a quoted string.
struct Node {
  bool is(std::initializer_list<std::string_view> words) const {
    const auto same = [](char ours, char upper) {
      return (ours >= 'a' && ours <= 'z' ? ours - 'a' + 'A' : ours) == upper;
    };
    return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
      return std::equal(text.begin(), text.end(), word.begin(), word.end(), same);
    });
  }

  std::string text;
  std::vector<Node> children;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Node node(int depth = 0) {
    if (accept("\"")) return {quoted()};
    Node parsed{std::string(take_until("[](), \t\r\n"))};
    if (depth == max_depth) rest_ = {};
    if (!accept("[(")) return parsed;
    do {
      parsed.children.push_back(node(depth + 1));
    } while (accept(","));
    accept("])");
    return parsed;
  }

 private:
  bool accept(std::string_view letters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (rest_.empty() || letters.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::string_view letters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(letters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Two quotes in a row stand for one.
  std::string quoted() {
    std::string text(take_until("\""));
    while (accept("\"") && accept("\"")) text.append("\"").append(take_until("\""));
    return text;
  }

  std::string_view rest_;
};

// A bound CRS is its source CRS with a transformation attached.
const Node& unbound(const Node& crs) {
  return crs.is({"BOUNDCRS", "SOURCECRS"}) && !crs.children.empty() ? unbound(crs.children[0])
                                                                    : crs;
}

// A compound CRS lists its name, then its horizontal part.
const Node& horizontal(const Node& crs) {
  const bool compound = crs.is({"COMPD_CS", "COMPOUNDCRS"}) && crs.children.size() > 1;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every node is of one lasting tree
  return compound ? horizontal(unbound(crs.children[1])) : crs;
}

std::optional<int> epsg_code(const Node& crs) {
  for (const Node& child : crs.children) {
    if (!child.is({"AUTHORITY", "ID"}) || child.children.size() < 2) continue;
    const std::string& digits = child.children[1].text;
    int code = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), code);
    if (child.children[0].is({"EPSG"}) && code > 0) return code;
  }
  return std::nullopt;
}

// In WKT 2 a geodetic CRS is geographic or geocentric, as its coordinate system says.
bool is_geographic(const Node& crs) {
  return crs.is({"GEOGCS", "GEOGCRS", "GEOGRAPHICCRS"}) ||
         std::any_of(crs.children.begin(), crs.children.end(), [](const Node& child) {
           return child.is({"CS"}) && !child.children.empty() &&
                  child.children[0].is({"ELLIPSOIDAL"});
         });
}

}  // namespace

std::optional<Crs> crs_from_wkt(std::string_view text) {
  const Node root = Parser(text).node();
  const Node& crs = unbound(root);
  if (crs.children.empty()) return std::nullopt;
  const Node& plane = horizontal(crs);
  return Crs{crs.children[0].text, epsg_code(plane), is_geographic(plane)};
}

}  // namespace onepath::las
