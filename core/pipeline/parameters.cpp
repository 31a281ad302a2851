#include "pipeline/parameters.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "errors.hpp"
#include "pipeline/unknown_name.hpp"

namespace onepath::core {
namespace {

// As in JSON Schema, 20.0 is an integer.
bool is_int64(const Json& value) {
  if (value.is_number_unsigned()) return value.get<std::uint64_t>() <= INT64_MAX;
  if (!value.is_number_float()) return value.is_number_integer();
  const double number = value.get<double>();
  return number == std::trunc(number) && std::abs(number) <= 0x1p53;
}

bool is_in_range(const Param& param, double number) {
  if (param.minimum && (param.above_minimum ? number <= *param.minimum : number < *param.minimum)) {
    return false;
  }
  return !param.maximum || number <= *param.maximum;
}

bool fits(const Param& param, const Json& item) {
  switch (param.type) {
    case Type::boolean: return item.is_boolean();
    case Type::integer: return is_int64(item) && is_in_range(param, item.get<double>());
    case Type::number: return item.is_number() && is_in_range(param, item.get<double>());
    case Type::string:
      return item.is_string() && item.get<std::string>().find('\0') == std::string::npos;
    case Type::json: return true;
  }
  return false;
}

void check_item(const Param& param, const Json& item) {
  if (!fits(param, item)) {
    throw UsageError(
        fmt::format("'{}' must be {}, not {:.60}", param.name, expectation(param), to_line(item)));
  }
  const std::vector<std::string>& choices = param.choices;
  if (choices.empty()) return;
  const auto text = item.get<std::string>();
  if (std::find(choices.begin(), choices.end(), text) == choices.end()) {
    throw UsageError(unknown_name("value", text, choices));
  }
}

std::string range_in_words(const Param& param) {
  const auto& low = param.minimum;
  const auto& high = param.maximum;
  if (low && high && !param.above_minimum) return fmt::format(" from {} to {}", *low, *high);
  std::string words;
  if (low) words = fmt::format(" {} {}", param.above_minimum ? "above" : "of at least", *low);
  if (high) words += fmt::format("{} of at most {}", low ? " and" : "", *high);
  return words;
}

std::string item_in_words(const Param& param) {
  if (!param.choices.empty()) return fmt::format("one of {}", fmt::join(param.choices, ", "));
  switch (param.type) {
    case Type::boolean: return "true or false";
    case Type::integer: return "an integer" + range_in_words(param);
    case Type::number: return "a number" + range_in_words(param);
    case Type::string: return "a string";
    case Type::json: break;
  }
  return "any JSON";
}

}  // namespace

std::shared_ptr<const Datum> parse_parameter(const Param& param, const Json& value) {
  const Json items = param.list && value.is_array() ? value : Json::array({value});
  for (const Json& item : items) check_item(param, item);
  return std::make_shared<Datum>(static_cast<onepath_datum_type>(param.type), param.list,
                                 param.list ? items : value);
}

std::string expectation(const Param& param) {
  return (param.list ? "one or more, each " : "") + item_in_words(param);
}

std::string expectation(const Port& port) {
  return fmt::format("{}{}{}", port.kind.empty() ? "any kind" : port.kind,
                     port.optional ? ", optional" : "", port.repeated ? ", repeated" : "");
}

std::string declaration_fault(const Param& param) {
  if (param.type < Type::boolean || param.type > Type::json) return "its type is unknown";
  if (!param.choices.empty() && param.type != Type::string) return "only a string can have choices";
  if (param.file && param.type != Type::string) return "only a string can name a file";
  if (param.default_json.empty()) return {};
  if (!Json::accept(param.default_json)) return "its default is not JSON";
  try {
    parse_parameter(param, Json::parse(param.default_json));
  } catch (const UsageError& error) {
    return std::string("its default is refused: ") + error.what();
  }
  return {};
}

}  // namespace onepath::core
