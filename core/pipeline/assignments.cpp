#include "pipeline/assignments.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include <onepath/sdk/text.hpp>
#include "input_limits.hpp"
#include "pipeline/place.hpp"
#include "pipeline/variables.hpp"

namespace onepath::core {
namespace {

constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

// Only in double quotes does a backslash escape.
std::size_t end_of_quote(std::string_view text, std::size_t start) {
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == text[start]) return at;
    if (text[at] == '\\' && text[start] == '"') ++at;
  }
  throw UsageError(fmt::format("a quote is not closed in: {}", text));
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  const std::size_t deepest = limits::nesting.value();
  std::size_t depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool is_in_word =
        at > 0 && std::string_view("=,:([{ ").find(text[at - 1]) == std::string_view::npos;
    if (is_quote(letter) && !is_in_word) at = end_of_quote(text, at);
    if (openers.find(letter) != std::string_view::npos) ++depth;
    if (closers.find(letter) != std::string_view::npos && depth > 0) --depth;
    if (depth > deepest) throw UsageError("the brackets have " + limits::nesting.refusal());
    if (letter != ',' || depth > 0) continue;
    parts.push_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  if (depth > 0) throw UsageError(fmt::format("a bracket is not closed in: {}", text));
  parts.push_back(trimmed(text.substr(start)));
  return parts;
}

bool is_list(std::string_view text) { return text.starts_with('[') && text.ends_with(']'); }

template <class Parse>
Json parse_list(std::string_view text, Parse parse_item) {
  Json list = Json::array();
  const std::string_view inside = trimmed(text.substr(1, text.size() - 2));
  if (inside.empty()) return list;
  for (const std::string_view item : split_at_commas(inside)) list.push_back(parse_item(item));
  return list;
}

// Where no operator's parameter takes the value as it is, the pipeline's own value gives the type.
Param type_like(const Json& example) {
  const Json& item = example.is_array() && !example.empty() ? example[0] : example;
  return {.type = item.is_string() ? Type::string : Type::json, .list = example.is_array()};
}

Json typed_like(std::string_view text, const Param* use, const Json& example) {
  const Param param = use != nullptr ? *use : type_like(example);
  Json value = parse_value(text, param.type, param.list);
  if (use == nullptr && example.is_number() && !value.is_number()) {
    throw UsageError(fmt::format("expected a number, not '{}'", text));
  }
  return value;
}

Json swept(std::string_view text, const Param* use, const Json& before) {
  if (Json range = parse_value(text, Type::json, false); range.is_object()) return range;
  const Json example = before.is_array() && !before.empty() ? before[0] : Json(0);
  const auto parse_item = [&](std::string_view item) { return typed_like(item, use, example); };
  return is_list(text) ? parse_list(text, parse_item) : Json::array({parse_item(text)});
}

void assign(Json& document, const Registry& registry, const Assignment& assignment) {
  const auto& [name, text] = assignment;
  const Param* use = first_use(document, registry, name);
  std::vector<std::string> known;
  for (const std::string section : {"params", "sweep", "random"}) {
    if (!document.value(section, Json()).is_object()) continue;
    for (std::string& key : keys_of(document[section])) known.push_back(std::move(key));
    if (!document[section].contains(name)) continue;
    Json& value = document[section][name];
    if (section == "params") value = typed_like(text, use, value);
    if (section == "sweep") value = swept(text, use, value);
    if (section == "random") value = parse_value(text, Type::number, true);
    if (section == "random" && !value.is_array()) value = Json::array({value, value});
    return;
  }
  if (document.contains("repeat") || document.contains("random")) known.emplace_back("repeat");
  if (std::find(known.begin(), known.end(), name) == known.end()) {
    throw UsageError(known.empty() ? R"(the pipeline has no "params" or "sweep" to set)"
                                   : unknown_name("name", name, known));
  }
  document[name] = parse_value(text, Type::integer, false);
}

}  // namespace

std::vector<Assignment> split_assignments(std::string_view text) {
  std::vector<Assignment> assignments;
  for (const std::string_view part : split_at_commas(text)) {
    const std::size_t equals = part.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      throw UsageError(fmt::format(
          "expected name=value, not '{}'; put a list in brackets, and a comma in quotes", part));
    }
    assignments.push_back({std::string(trimmed(part.substr(0, equals))),
                           std::string(trimmed(part.substr(equals + 1)))});
  }
  return assignments;
}

Json parse_value(std::string_view text, Type type, bool may_be_list) {
  if (may_be_list && is_list(text)) {
    return parse_list(text,
                      [type](std::string_view item) { return parse_value(item, type, false); });
  }
  const bool is_quoted =
      !text.empty() && is_quote(text[0]) && end_of_quote(text, 0) == text.size() - 1;
  const std::string_view inside = is_quoted ? text.substr(1, text.size() - 2) : text;
  if (text.starts_with('"') && is_quoted && Json::accept(text)) return Json::parse(text);
  if (type == Type::string) return inside;
  if (Json::accept(inside)) return Json::parse(inside);
  // People also write .5, +5 and 05, which JSON does not.
  const std::string_view digits = inside.substr(inside.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (failure != std::errc() || end != digits.data() + digits.size() || !std::isfinite(number))
    return inside;
  return number;
}

Json with_assignments(Json document, const Registry& registry,
                      const std::vector<std::string>& lists) {
  for (const std::string& list : lists) {
    try {
      for (const Assignment& one : split_assignments(list)) assign(document, registry, one);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--set {}: {}", list, error.what()));
    }
  }
  return document;
}

}  // namespace onepath::core
