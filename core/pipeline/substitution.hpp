// Gives "$name" in a step's parameters its value. Each name that is met joins `used`, and an
// unknown one is a UsageError.
#pragma once

#include <set>

#include "values/datum.hpp"

namespace onepath::core {

// Replaces each string that is "$name". "$$" starts a string with a dollar sign.
Json substituted(Json value, const Json& values, std::set<std::string>& used);

// Leaves the text of formulas as it is, so that a value never becomes code and a message can point
// into what the user wrote. Each "$name" in them is set in `params` instead. Only a formula that is
// nothing but "$name" is replaced, if that value is a string, a list or an object.
Json bound_formula(Json formula, const Json& values, std::set<std::string>& used,
                   Attributes& params);

}  // namespace onepath::core
