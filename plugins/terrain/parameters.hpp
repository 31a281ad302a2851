// Short ways to declare a parameter.
#pragma once

#include <onepath/sdk/declaration.hpp>

namespace onepath::terrain {

inline Param number(const char* name, const char* doc, const char* usual = "") {
  return {.name = name, .type = Type::number, .doc = doc, .default_json = usual};
}

inline Param between(Param param, double minimum, double maximum) {
  param.minimum = minimum;
  param.maximum = maximum;
  return param;
}

inline Param non_negative(const char* name, const char* doc, const char* usual = "") {
  Param param = number(name, doc, usual);
  param.minimum = 0;
  return param;
}

inline Param positive(const char* name, const char* doc, const char* usual = "") {
  Param param = non_negative(name, doc, usual);
  param.above_minimum = true;
  return param;
}

inline Param whole(const char* name, const char* doc, double minimum, double maximum,
                   const char* usual) {
  return between({.name = name, .type = Type::integer, .doc = doc, .default_json = usual}, minimum,
                 maximum);
}

inline Param flag(const char* name, const char* doc, const char* usual = "false") {
  return {.name = name, .type = Type::boolean, .doc = doc, .default_json = usual};
}

inline Param required(Param param) {
  param.required = true;
  return param;
}

}  // namespace onepath::terrain
