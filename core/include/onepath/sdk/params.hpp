// Short ways to declare a parameter. `usual` is the default, as JSON.
#pragma once

#include <onepath/sdk/declaration.hpp>

namespace onepath {

inline Param number_param(std::string name, std::string doc, std::string usual = {}) {
  return {std::move(name), Type::number, std::move(doc), std::move(usual)};
}

inline Param numbers_param(std::string name, std::string doc) {
  return {.name = std::move(name), .type = Type::number, .doc = std::move(doc), .list = true};
}

inline Param names_param(std::string name, std::string doc) {
  return {.name = std::move(name), .type = Type::string, .doc = std::move(doc), .list = true};
}

inline Param flag_param(std::string name, std::string doc, bool is_set = false) {
  return {std::move(name), Type::boolean, std::move(doc), is_set ? "true" : "false"};
}

// Here the default is one of the choices, or empty for none. Without it, it is the first.
inline Param choice_param(std::string name, std::string doc, std::vector<std::string> choices,
                          const std::optional<std::string>& usual = std::nullopt) {
  const std::string word = usual.value_or(choices.at(0));
  return {.name = std::move(name),
          .type = Type::string,
          .doc = std::move(doc),
          .default_json = word.empty() ? "" : '"' + word + '"',
          .choices = std::move(choices)};
}

inline Param between(Param param, double minimum, double maximum) {
  param.minimum = minimum;
  param.maximum = maximum;
  return param;
}

inline Param integer_param(std::string name, std::string doc, double minimum, double maximum,
                           std::string usual = {}) {
  return between({std::move(name), Type::integer, std::move(doc), std::move(usual)}, minimum,
                 maximum);
}

inline Param non_negative_param(std::string name, std::string doc, std::string usual = {}) {
  Param param = number_param(std::move(name), std::move(doc), std::move(usual));
  param.minimum = 0;
  return param;
}

inline Param positive_param(std::string name, std::string doc, std::string usual = {}) {
  Param param = non_negative_param(std::move(name), std::move(doc), std::move(usual));
  param.above_minimum = true;
  return param;
}

inline Param required(Param param) {
  param.required = true;
  return param;
}

}  // namespace onepath
