#include "pipeline/substitution.hpp"

#include <fmt/core.h>

#include "pipeline/place.hpp"

namespace onepath::core {
namespace {

const Json& value_named(const std::string& name, const Json& values, std::set<std::string>& used) {
  used.insert(name);
  if (values.contains(name)) return values[name];
  std::vector<std::string> known = keys_of(values);
  for (std::string& key : known) key = fmt::format("${}", key);
  throw UsageError(unknown_name("pipeline parameter", "$" + name, known));
}

// Of letters, digits, underscores and all that is not ASCII.
std::string word_at(const std::string& text, std::size_t start) {
  const auto begin = text.begin() + static_cast<std::ptrdiff_t>(start);
  return {begin, std::find_if_not(begin, text.end(), [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
          })};
}

onepath_datum_type datum_type_for(const Json& value) {
  if (value.is_boolean()) return ONEPATH_DATUM_BOOLEAN;
  if (value.is_string()) return ONEPATH_DATUM_STRING;
  if (!value.is_number()) return ONEPATH_DATUM_JSON;
  const bool is_huge = value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX;
  return value.is_number_float() || is_huge ? ONEPATH_DATUM_NUMBER : ONEPATH_DATUM_INTEGER;
}

}  // namespace

Json substituted(Json value, const Json& values, std::set<std::string>& used) {
  if (value.is_structured()) {
    for (Json& item : value) item = substituted(item, values, used);
  }
  if (!value.is_string() || !value.get<std::string>().starts_with('$')) return value;
  std::string name = value.get<std::string>().substr(1);
  return name.starts_with('$') ? Json(name) : value_named(name, values, used);
}

Json bound_formula(Json formula, const Json& values, std::set<std::string>& used,
                   Attributes& params) {
  if (formula.is_structured()) {
    for (Json& item : formula) item = bound_formula(item, values, used, params);
  }
  if (!formula.is_string()) return formula;
  std::string text = formula;
  if (text.starts_with('$') && values.value(text.substr(1), Json()).is_structured()) {
    return value_named(text.substr(1), values, used);
  }
  if (text.starts_with("$$")) {
    text.erase(0, 1);
  } else if (text.starts_with('$') && values.value(text.substr(1), Json()).is_string()) {
    text = value_named(text.substr(1), values, used);
  }
  for (auto sign = text.find('$'); sign != std::string::npos; sign = text.find('$', sign + 1)) {
    const std::string name = word_at(text, sign + 1);
    if (name.empty()) continue;
    const Json& value = value_named(name, values, used);
    params.set("$" + name, std::make_shared<Datum>(datum_type_for(value), false, value));
  }
  return text;
}

}  // namespace onepath::core
