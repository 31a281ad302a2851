// Holds a step's parameters to their declarations.
#pragma once

#include <onepath/sdk/declaration.hpp>

#include "values/datum.hpp"

namespace onepath::core {

// Throws a UsageError that says what was expected.
std::shared_ptr<const Datum> parse_parameter(const Param& param, const Json& value);

// What a value must be, in words: "an integer from 3 to 256".
std::string expectation(const Param& param);
std::string expectation(const Port& port);  // "points, optional"

// Why no pipeline could use this parameter; empty if it is sound.
std::string declaration_fault(const Param& param);

}  // namespace onepath::core
