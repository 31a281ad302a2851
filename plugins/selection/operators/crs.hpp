// Whether several clouds are in one CRS.
#pragma once

#include <onepath/sdk/call.hpp>

namespace onepath::selection {

// A cloud without a CRS goes with any.
void refuse_mixed_crs(std::span<const Value> clouds);
void warn_of_missing_crs(const Run& run, std::span<const Value> clouds);

}  // namespace onepath::selection
