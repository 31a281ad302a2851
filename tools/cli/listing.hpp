// Shows the JSON of `--json` to people instead.
#pragma once

#include "values/datum.hpp"

namespace onepath::cli {

// A string without its quotes, and a list with commas.
std::string in_words(const core::Json& value);

// One aligned "key  value" line for each entry of an object.
void print_listing(const core::Json& object, int indent);

void print_json(const core::Json& json);

}  // namespace onepath::cli
