// The JSON Schemas of what onepath stores about a run. They define each figure.
#pragma once

#include "values/datum.hpp"

namespace onepath::core {

Json report_schema();
Json history_schema();

}  // namespace onepath::core
