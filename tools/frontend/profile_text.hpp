// A run's summary, for a terminal.
#pragma once

#include "report/summary.hpp"

namespace onepath::frontend {

std::string profile_text(const core::Summary& summary);

}  // namespace onepath::frontend
