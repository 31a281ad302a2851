// A pipeline's "profile".
#pragma once

#include <onepath/sdk/declaration.hpp>

#include "profile/profile_settings.hpp"
#include "values/datum.hpp"

namespace onepath::core {

const std::vector<Param>& profile_params();

// Of the whole document. Throws a UsageError that gives the JSON pointer of the fault.
ProfileSettings parse_profile_section(const Json& document);

}  // namespace onepath::core
