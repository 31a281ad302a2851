// The options that say what is told and stored about a run.
#pragma once

#include "frontend/arguments.hpp"
#include "profile/profile_settings.hpp"

namespace onepath::frontend {

void add_profile_options(Arguments& arguments);

// `settings` are the pipeline's, and the options override them.
core::ProfileSettings profile_from(const Arguments& arguments, core::ProfileSettings settings);

// --history, or else ONEPATH_HISTORY, or else empty.
std::filesystem::path history_from(const Arguments& arguments);

}  // namespace onepath::frontend
