#include "stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace onepath::pdal {
namespace {

// PDAL makes text of every value before it reads it, so 2 and "2" are the same.
std::vector<std::string> as_texts(const Json& value) {
  std::vector<std::string> texts;
  for (const Json& item : value.is_array() ? value : Json::array({value})) {
    if (item.is_null()) continue;
    std::string text = item.is_string() ? item.get<std::string>() : core::to_line(item);
    if (!text.empty()) texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace

Stage::Stage(std::string type, std::string place, const Json& options,
             std::vector<std::size_t> inputs)
    : type_(std::move(type)), place_(std::move(place)), inputs_(std::move(inputs)) {
  for (const auto& entry : options.items())
    options_.push_back({entry.key(), as_texts(entry.value())});
}

Stage::Option* Stage::find(const std::string& option) {
  const auto found = std::ranges::find(options_, option, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

bool Stage::has(const std::string& option) const {
  const auto found = std::ranges::find(options_, option, &Option::name);
  return found != options_.end() && !found->values.empty();
}

std::string Stage::file() const {
  if (!has("filename")) return "";
  return std::ranges::find(options_, "filename", &Option::name)->values.front();
}

std::vector<std::string> Stage::texts(const std::string& option) {
  Option* found = find(option);
  if (found == nullptr) return {};
  found->is_taken = true;
  return found->values;
}

std::vector<std::string> Stage::list(const std::string& option) {
  std::vector<std::string> items;
  for (const std::string& text : texts(option)) {
    std::istringstream stream(text);
    for (std::string item; std::getline(stream, item, ',');) {
      if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
    }
  }
  return items;
}

std::optional<std::string> Stage::text(const std::string& option) {
  const std::vector<std::string> all = texts(option);
  if (all.size() > 1)
    throw Unconvertible(fmt::format("only one value of '{}' can be carried over", option));
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::optional<double> Stage::number(const std::string& option) {
  const auto given = text(option);
  if (!given) return std::nullopt;
  Scanner scanner(*given);
  if (const auto value = scanner.accept_number(); value && scanner.is_at_end()) return value;
  throw Unconvertible(fmt::format("'{}' must be a number, not '{:.60}'", option, *given));
}

std::optional<bool> Stage::flag(const std::string& option) {
  const auto given = text(option);
  if (!given) return std::nullopt;
  if (given == "true" || given == "false") return given == "true";
  throw Unconvertible(fmt::format("'{}' must be true or false, not '{:.60}'", option, *given));
}

void Stage::require(const std::string& option) const {
  if (has(option)) return;
  throw Unconvertible(fmt::format("it has no '{0}'; give --set {1}.{0}=VALUE", option, type_));
}

std::string Stage::required(const std::string& option) {
  require(option);
  return *text(option);
}

double Stage::required_number(const std::string& option) {
  require(option);
  return *number(option);
}

std::optional<Json> Stage::pair(const std::string& first, const std::string& second) {
  if (!has(first) || !has(second)) return std::nullopt;
  return Json::array({json_number(*number(first)), json_number(*number(second))});
}

void Stage::carry(Names options, Json& step) {
  for (const char* option : options) {
    if (const auto value = number(option)) step[option] = json_number(*value);
  }
}

bool Stage::take_if(const std::string& option, Names values) {
  Option* found = find(option);
  if (found == nullptr || found->values.size() != 1) return false;
  const std::string given = lower_case(found->values.front());
  const bool matches = std::ranges::any_of(values, [&](const char* one) { return given == one; });
  found->is_taken |= matches;
  return matches;
}

void Stage::waive(Names options, const std::string& reason) {
  for (const char* option : options) {
    if (find(option) != nullptr) note(option, fmt::format("'{}' is left out: {}", option, reason));
  }
}

Finding Stage::finding(bool is_gap, const std::string& option, const std::string& text) const {
  const bool is_given = std::ranges::count(options_, option, &Option::name) > 0;
  return {is_gap, is_given ? (Json::json_pointer(place_) / option).to_string() : place_,
          fmt::format("{}: {}", type_, text)};
}

void Stage::tell(bool is_gap, const std::string& option, const std::string& text) {
  if (Option* found = find(option)) found->is_taken = true;
  const Finding told = finding(is_gap, option, text);
  if (std::ranges::count(findings_, told) == 0) findings_.push_back(told);
}

void Stage::leave_out(const std::string& cause) {
  std::vector<std::string> names;
  for (Option& option : options_) {
    option.is_taken = true;
    names.push_back(option.name);
  }
  const std::string with = names.empty() ? "" : fmt::format(" (with {})", fmt::join(names, ", "));
  findings_ = {{true, place_, fmt::format("{}{}: {}", type_, with, cause)}};
}

std::vector<Finding> Stage::findings() const {
  std::vector<Finding> all = findings_;
  for (const Option& option : options_) {
    if (option.is_taken) continue;
    const std::string value = fmt::format("{}", fmt::join(option.values, ", "));
    all.push_back(finding(true, option.name,
                          fmt::format("no counterpart of '{}' = '{:.60}'", option.name, value)));
  }
  return all;
}

Json json_number(double value) {
  const bool is_whole = value == std::trunc(value) && std::abs(value) <= 0x1p53;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

}  // namespace onepath::pdal
