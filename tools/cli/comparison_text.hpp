// Several runs side by side, for a terminal.
#pragma once

#include "page.hpp"

namespace onepath::cli {

// Each figure after the first run's comes with its change from that.
std::string comparison_text(const std::vector<dashboard::PageRun>& runs);

}  // namespace onepath::cli
