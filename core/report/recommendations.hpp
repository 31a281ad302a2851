// What would make a run faster.
#pragma once

#include "report/tally.hpp"

namespace onepath::core {

// `summary` has been summed up from `tally`. The largest saving comes first, and one under a
// hundredth of the run is left out.
std::vector<Recommendation> recommendations_for(const Summary& summary, const Tally& tally);

}  // namespace onepath::core
